// Compiles a model ahead of time: for the CPU under g++, and for both back ends under nvcc.
#pragma once

#include <hastings/kernels/cpu/model_entry.hpp>
#include <hastings/kernels/proposals/registry.hpp>
#include <hastings/model.hpp>
#include <hastings/sampler.hpp>

#include <array>
#include <typeinfo>

#ifdef __CUDACC__
#include <hastings/kernels/cuda/step_entry.hpp>
#endif

namespace hastings {

using kernels::Path;

/// A model's GPU kernels, indexed by `kernels::ProposalKind`; null where there is none.
struct DeviceCode {
  using Kernels = std::array<const void*, kernels::ProposalKernels::size>;
  Kernels f64{};
  Kernels f32{};
  int dimension = 0;
};

Model model_from_code(const kernels::HostCode& host, const DeviceCode& device, std::string name);

// make_model() differs between nvcc and g++, so the two definitions need distinct symbols when both
// are linked.
#ifdef __CUDACC__
inline namespace with_cuda {
#else
inline namespace cpu_only {
#endif

/// `M` is an empty type with `HASTINGS_FN void operator()(auto& m) const`. It is a type so that the
/// linker cannot merge two models. With a nonzero `dimension`, a GPU keeps the chain in registers.
/// A model that branches on a parameter needs `Path::scalar`.
template <class M, int dimension = 0, Path path = Path::lanes>
Model make_model() {
  static const M model{};
  DeviceCode device;
  device.dimension = dimension;
#ifdef __CUDACC__
  if constexpr (path != Path::plain) {
    kernels::list_kernels<M, path, dimension, double>(device.f64.data(),
                                                      kernels::ProposalKernels{});
    kernels::list_kernels<M, path, dimension, float>(device.f32.data(), kernels::ProposalKernels{});
  }
#endif
  kernels::HostCode host = kernels::make_host_code<path, float, double>(model);
  host.needs_large_stack = true;  // The size of the stack frames is unknown.
  return model_from_code(host, device, typeid(M).name());
}

}  // inline namespace
}  // namespace hastings
