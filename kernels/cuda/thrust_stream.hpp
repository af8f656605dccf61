// Runs Thrust algorithms on a CUDA stream.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <hastings/error.hpp>
#include <string>

struct CUstream_st;

namespace hastings::kernels {

/// Calls `algorithm(policy)` without waiting for `stream`. Throws DeviceError if Thrust fails.
template <class Algorithm>
void enqueue_on_stream([[maybe_unused]] CUstream_st* stream, const Algorithm& algorithm) {
  try {
#ifdef __CUDACC__
    algorithm(thrust::cuda::par_nosync.on(stream));
#else
    algorithm(thrust::device);
#endif
  } catch (const std::exception& error) {
    throw DeviceError(std::string("Thrust failed: ") + error.what());
  }
}

template <class Function>
void for_each_index(CUstream_st* stream, long long count, const Function& function) {
  enqueue_on_stream(stream, [&](auto policy) {
    thrust::for_each_n(policy, thrust::counting_iterator<long long>(0), count, function);
  });
}

}  // namespace hastings::kernels
