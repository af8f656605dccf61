// Lets a host compiler build CUDA kernel source, for the fake runtime to call.
#pragma once

#define HASTINGS_NO_LANES
#undef __global__
#undef __device__
#undef __forceinline__
#undef __launch_bounds__
#define __global__ __attribute__((visibility("default")))
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)
#ifndef __clang__
#define __builtin_assume(condition) static_cast<void>(0)
#endif

struct ThreadCoordinate {
  unsigned x;
};
extern "C" ThreadCoordinate blockIdx, blockDim, threadIdx;
