// The inspector of a model whose layout is known.
#pragma once

#include <span>
#include <vector>

#include "host/model/host_inspector.hpp"
#include "host/model/inspection.hpp"

namespace hastings {

class PointInspector : public HostInspector {
 public:
  /// Evaluates at `point.coordinates`, and writes the rest of `point` except its density. `views`
  /// are ordered as in `BoundData`. `initial_values` are those of `BoundModel::inspect_point`.
  PointInspector(const kernels::HostCode& code, const Layout& layout, const Data& data,
                 std::span<const kernels::DataView<double>> views, InspectedPoint& point,
                 std::span<const double> initial_values = {});
  PointInspector(const PointInspector&) = delete;
  PointInspector& operator=(const PointInspector&) = delete;
  virtual ~PointInspector() = default;

 protected:
  const Layout& layout_;

 private:
  kernels::DataView<double> bind_data(const char* name, bool is_scalar) override;
  kernels::VariableBinding bind_parameter(const char* name,
                                          const Declaration& declaration) override;
  kernels::VariableBinding bind_report(const char* name, int i, bool is_vector) override;
  void emit_quantity(int quantity, double value) override { point_.quantities[quantity] = value; }

  [[nodiscard]] kernels::VariableBinding find_binding(const char* name, u64 key) const;
  /// Sets the coordinate of each element of the parameter whose initial value is not NaN.
  void set_initial_values(const kernels::VariableBinding& binding, const Declaration& declaration);

  std::span<const kernels::DataView<double>> views_;
  InspectedPoint& point_;
  std::span<const double> initial_values_;
  std::vector<double> scratch_;
};

}  // namespace hastings
