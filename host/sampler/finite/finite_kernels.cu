// The GPU kernels of `hastings finite`, which need no compiler at run time.
#include <hastings/kernels/cuda/step_entry.hpp>

#include "host/sampler/finite/finite_model.hpp"

namespace hastings {

DeviceCode get_finite_device_code() {
  // The random walk evaluates the initial points.
  constexpr kernels::TypeList<kernels::DiagonalRandomWalkProposal, kernels::UserProposal> proposals;
  DeviceCode code{.dimension = 1};
  kernels::list_kernels<FiniteModel, Path::lanes, 1, double>(code.f64.data(), proposals);
  kernels::list_kernels<FiniteModel, Path::lanes, 1, float>(code.f32.data(), proposals);
  return code;
}

}  // namespace hastings
