// Defines elementary functions that fold at compile time on a literal. CUDA's own do not, so
// `normal_lpdf(x, 0, 5)` would evaluate log(5), in f64, at every step of an f32 kernel.
#pragma once

#include <hastings/math/cmath.hpp>
#include <hastings/math/polynomials.hpp>

namespace hastings::math {

/// Converts an integer to double, so that it can be divided or passed to `log`. Other operands are
/// returned unchanged.
template <Operand A>
HASTINGS_INLINE auto to_real(A a) {
  if constexpr (Integral<A>) {
    return static_cast<double>(a);
  } else {
    return a;
  }
}

/// Returns log(x) using only arithmetic.
HASTINGS_INLINE constexpr double log_by_series(double x) {
  if (x == 0) return -infinity;
  if (!(x >= min_normalized<double> && x < infinity)) return log(x);
  const long long bits = __builtin_bit_cast(long long, x);
  const long long k = (bits - 0x3fe6a09e667f3bcdLL) >> 52;  // The constant is 1 / sqrt(2).
  const double m = __builtin_bit_cast(double, bits - k * (1LL << 52));
  const double s = (m - 1) / (m + 1);
  double series = 0;
  HASTINGS_UNROLL
  for (int odd = 21; odd > 0; odd -= 2) series = series * s * s + 2.0 / odd;
  return k * ln2 + s * series;
}

/// Returns exp(x) using only arithmetic.
HASTINGS_INLINE double exp_by_series(double x) {
  if (x < -746) return 0;
  if (!(x < 710)) return x * infinity;
  // CUDA does not fold a conversion to an integer. Adding `rounding_offset` leaves the nearest
  // integer in the low mantissa bits.
  constexpr double rounding_offset = 0x1.8p52;
  const double shifted = x * (1 / ln2) + rounding_offset;
  const long long k =
      __builtin_bit_cast(long long, shifted) - __builtin_bit_cast(long long, rounding_offset);
  const double r = (x - k * 0x1.62e42feep-1) - k * 1.90821492927058770002e-10;
  // 2^k is applied as two factors, because it may be outside the normalized range.
  return (1 + expm1_near_zero(r)) * __builtin_bit_cast(double, (k / 2 + 1023) << 52) *
         __builtin_bit_cast(double, (k - k / 2 + 1023) << 52);
}

/// Returns erfc(x) using only arithmetic. The relative error is about (4 + x^2 / 2) epsilon.
HASTINGS_INLINE double erfc_by_series(double x) {
  constexpr double c = erfc_offset<double>;
  const double a = x < 0 ? -x : x;
  const double tail = a > max_erfc_argument<double> ? 0
                                                    : evaluate_erfc_polynomial((a - c) / (a + c)) /
                                                          (a + c) * exp_by_series(-a * a);
  return x < 0 ? 2 - tail : tail;
}

/// Returns log(a), folded at compile time if `a` is a literal.
template <Operand A>
HASTINGS_INLINE auto foldable_log(A a) {
#ifdef __CUDA_ARCH__
  if constexpr (Builtin<A>)
    return log_by_series(a);
  else
#endif
    return log(to_real(a));
}

/// Returns lgamma(a), folded at compile time if `a` is a literal. No compiler folds libm's lgamma.
template <Operand A>
HASTINGS_INLINE auto foldable_lgamma(A a) {
  if constexpr (Builtin<A>) {
    const double x = a;
#ifndef __CUDA_ARCH__
    if (!__builtin_constant_p(x)) return pure_lgamma(x);
#endif
    if (!(x > 1e-30 && x < 1e30)) return pure_lgamma(x);
    return stirling_lgamma(x, [](double y) { return foldable_log(y); });
  } else {
    return lgamma(a);
  }
}

/// Returns log(1 + x) for |x| <= 1, folded at compile time if `x` is a literal. The second term is
/// the rounding error of `sum`.
template <Operand A>
HASTINGS_INLINE auto foldable_log1p(A x) {
  const auto sum = 1.0 + x;
  return foldable_log(sum) + (x - (sum - 1));
}

/// Returns exp(a), folded at compile time if `a` is a literal.
template <Operand A>
HASTINGS_INLINE auto foldable_exp(A a) {
#ifdef __CUDA_ARCH__
  if constexpr (Builtin<A>)
    return exp_by_series(a);
  else
#endif
    return exp(to_real(a));
}

/// Returns erfc(a), folded at compile time if `a` is a literal.
template <Operand A>
HASTINGS_INLINE auto foldable_erfc(A a) {
#ifdef __CUDA_ARCH__
  if constexpr (Builtin<A>)
    return erfc_by_series(a);
  else
#endif
    return erfc(to_real(a));
}

}  // namespace hastings::math
