// Models that were compiled along with the calling program.

#include <format>
#include <hastings/make_model.hpp>
#include <utility>

#include "host/model/layout.hpp"
#include "host/model/program.hpp"

namespace hastings {
namespace {

class LinkedProgram : public Program {
 public:
  LinkedProgram(const kernels::HostCode& host, const DeviceCode& device, std::string name,
                std::shared_ptr<const void> owner = {})
      : host_(host), device_(device), name_(std::move(name)), owner_(std::move(owner)) {}

  const kernels::HostCode& get_host_code(Precision /*precision*/) override { return host_; }

  DeviceKernel get_device_kernel(const KernelRequest& request) override {
    const auto& table = request.precision == Precision::f64 ? device_.f64 : device_.f32;
    const void* function = table[std::to_underlying(request.proposal_kind)];
    if (function == nullptr) {
      throw DeviceError("this model was compiled for the CPU only; compile make_model with nvcc");
    }
    if (device_.dimension > 0 && request.layout.parameter_count != request.layout.dimension) {
      throw DeviceError("a model with a simplex needs make_model without a dimension on a GPU");
    }
    return {.function = function, .in_registers = device_.dimension > 0};
  }

  [[nodiscard]] std::string get_fingerprint() const override { return name_; }
  [[nodiscard]] int get_fixed_dimension() const override { return device_.dimension; }

 private:
  kernels::HostCode host_;
  DeviceCode device_;
  std::string name_;
  std::shared_ptr<const void> owner_;
};

struct FunctionModel {
  template <class M>
  void operator()(M& m) const {
    const auto x = m.parameters("x", dimension);
    // Skip the call when only quantities are written, because its result would be discarded.
    if constexpr (M::computes_density) {
      thread_local std::vector<double> point;
      point.resize(dimension);
      for (int i = 0; i < dimension; ++i) point[i] = x[i];
      m += log_density(point);
    }
  }

  std::function<double(std::span<const double>)> log_density;
  int dimension;
};

}  // namespace

Model model_from_code(const kernels::HostCode& host, const DeviceCode& device, std::string name) {
  return Model(std::make_shared<LinkedProgram>(host, device, std::move(name)));
}

Model Model::from_function(std::function<double(std::span<const double>)> log_density,
                           int dimension) {
  if (!log_density) throw InputError("the log density is an empty std::function");
  const auto model =
      std::make_shared<const FunctionModel>(FunctionModel{std::move(log_density), dimension});
  return Model(std::make_shared<LinkedProgram>(
      kernels::make_host_code<Path::plain, float, double>(*model), DeviceCode{},
      std::format("function of {}", dimension), model));
}

}  // namespace hastings
