// Single-precision functions for proposals. On a GPU each is one or two instructions on the special
// function unit, where CUDA's own take 8 to 25. On the CPU they are the ordinary functions.
//
// The PTX manual bounds the error by 2^-22: absolute for a logarithm near 1, otherwise relative.
// Subnormal arguments and results are zero.
#pragma once

#include <hastings/math/functions.hpp>

#ifdef __CUDA_ARCH__
// CUDA's intrinsics add three instructions for subnormal numbers, and inline PTX stops the compiler
// from hoisting a model's loads out of the step loop.
extern "C" __device__ float __nvvm_lg2_approx_ftz_f(float);
extern "C" __device__ float __nvvm_sqrt_approx_ftz_f(float);
extern "C" __device__ float __nvvm_div_approx_ftz_f(float, float);
#endif

namespace hastings::kernels {

template <class Float>
HASTINGS_INLINE Float approximate_exp(const Float& x) {
#ifdef __CUDA_ARCH__
  // The compiler has no builtin for this instruction from sm_100 on.
  float power = 0;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x.value * float(1 / math::ln2)));
  return power;
#else
  return exp(x);
#endif
}

template <class Float>
HASTINGS_INLINE Float approximate_log(const Float& x) {
#ifdef __CUDA_ARCH__
  return __nvvm_lg2_approx_ftz_f(x.value) * float(math::ln2);
#else
  return log(x);
#endif
}

template <class Float>
HASTINGS_INLINE Float approximate_sqrt(const Float& x) {
#ifdef __CUDA_ARCH__
  return __nvvm_sqrt_approx_ftz_f(x.value);
#else
  return sqrt(x);
#endif
}

template <class A, class B>
HASTINGS_INLINE B approximate_quotient(const A& dividend, const B& divisor) {
#ifdef __CUDA_ARCH__
  return __nvvm_div_approx_ftz_f(math::get_raw_value<float>(dividend),
                                 math::get_raw_value<float>(divisor));
#else
  return dividend / divisor;
#endif
}

}  // namespace hastings::kernels
