// Evaluates a model at single points on the host, in f64 and with bounds checks.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "host/model/bound_data.hpp"

namespace hastings {

/// The bounds of a periodic parameter.
struct PeriodicInterval {
  bool operator==(const PeriodicInterval&) const = default;

  double lower = 0;
  double upper = 0;
};

struct InspectedPoint {
  [[nodiscard]] double get_log_density() const { return density.prior + density.likelihood; }

  std::vector<double> coordinates;
  std::vector<double> quantities;
  kernels::Density<double> density{};
  /// The model's error at this point, such as an out-of-range index; empty if there is none.
  std::string error_message;
  std::map<u64, PeriodicInterval> periodic_intervals{};  ///< By `VariableBinding::key`.
};

/// A model, its layout and one data set.
struct BoundModel {
  /// Evaluates the model at `coordinates`. `initial_values` is empty or has one constrained value
  /// per parameter element; each that is not NaN overrides that element's coordinate. Throws
  /// InputError if such a value is outside the parameter's domain.
  [[nodiscard]] InspectedPoint inspect_point(std::vector<double> coordinates,
                                             std::span<const double> initial_values = {}) const;

  /// Returns text such as "mu = 1.5, tau = 2", truncated if there are many parameters.
  [[nodiscard]] std::string format_point(const InspectedPoint& point) const;

  const kernels::HostCode& code;
  const Layout& layout;
  const BoundData& data;
};

}  // namespace hastings
