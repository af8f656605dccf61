// Implements the log gamma function in forms that a compiler can fold or hoist out of a loop.
#pragma once

#include <hastings/math/scalar.hpp>

#ifndef __CUDACC_RTC__
#include <cmath>
#endif

namespace hastings::math {

inline constexpr double log_sqrt_two_pi = 0.918938533204672741780;

/// The smallest argument at which `compute_stirling_correction` is accurate to 1e-15.
inline constexpr double min_stirling_argument = 8;

/// Returns lgamma(x) - ((x - 1/2) log(x) - x + log(2 pi) / 2) for x >= `min_stirling_argument`.
template <class Real>
HASTINGS_INLINE Real compute_stirling_correction(Real x) {
  const Real w = 1 / x;
  const Real w2 = w * w;
  const Real tail = 1.0 / 1680 - w2 * (1.0 / 1188 - w2 * (691.0 / 360360 - w2 * (1.0 / 156)));
  return w * (1.0 / 12 - w2 * (1.0 / 360 - w2 * (1.0 / 1260 - w2 * tail)));
}

/// Returns lgamma(x) by Stirling's series, first shifting an `x` below 8 up by 8. The error is
/// within 64 epsilon plus 16 ulp for 1e-30 < x < 1e30.
template <class Real, class Log>
HASTINGS_INLINE Real stirling_lgamma(Real x, Log log) {
  const auto is_small = x < min_stirling_argument;
  const Real y = select(is_small, x + 8, x);
  const Real series = compute_stirling_correction(y);
  const Real lgamma_y = (y - 0.5) * log(y) - y + log_sqrt_two_pi + series;
  if (!any(is_small)) return lgamma_y;
  // Divide by x (x + 1) ... (x + 7), pairing each factor x + i with x + 7 - i.
  const Real outer_pair = x * (x + 7);
  return lgamma_y -
         log(select(is_small,
                    outer_pair * (outer_pair + 6) * ((outer_pair + 10) * (outer_pair + 12)), 1));
}

#ifdef __CUDA_ARCH__
template <class T>
HASTINGS_INLINE T pure_lgamma(T x) {
  return ::lgamma(x);
}
#else
/// Returns lgamma(x) without side effects. libm's lgamma writes the global `signgam`, which is a
/// data race and prevents hoisting.
template <class T>
__attribute__((noinline, const)) T pure_lgamma(T x) {
  int sign = 0;
  return static_cast<T>(lgamma_r(x, &sign));
}
#endif

}  // namespace hastings::math
