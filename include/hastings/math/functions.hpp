// Defines the functions that statistical models need beyond <cmath>.
#pragma once

#include <hastings/math/foldable.hpp>

namespace hastings {
namespace math {

/// Returns log(1 + exp(x)) for x <= 0.
template <class A>
HASTINGS_INLINE auto log1p_exp_nonpositive(A x) {
  if constexpr (NonSimd<A>) {
    return log1p(exp(x));
  } else {
    return lane_log1p_exp_nonpositive(x);
  }
}

/// Returns the probability that a standard normal variable exceeds |x|.
template <class A>
HASTINGS_INLINE auto compute_normal_tail(A x) {
  return 0.5 * foldable_erfc(abs(to_real(x)) * 0.70710678118654752440);
}

#ifndef __CUDACC__
/// Holds log(n!) for each n whose factorial is finite in f64.
struct LogFactorialTable {
  static constexpr int size = 171;
  consteval LogFactorialTable() {
    double factorial = 1;
    for (int n = 1; n < size; ++n) {
      factorial *= n;
      values[n] = log_by_series(factorial);
    }
  }
  double values[size]{};
};
inline constexpr LogFactorialTable log_factorial_table;

/// Returns log(n!), from the table if possible. A binomial needs log((trials - n)!) in every row,
/// where lgamma would take half of its time.
template <class T>
__attribute__((noinline, const)) static T look_up_log_factorial(T n) {
  const int index = n >= 0 && n < LogFactorialTable::size ? static_cast<int>(n) : 0;
  return static_cast<T>(index) == n ? static_cast<T>(log_factorial_table.values[index])
                                    : pure_lgamma(n + 1);
}
#endif

}  // namespace math

template <math::Operand A>
HASTINGS_INLINE auto square(A x) {
  return x * x;
}

template <math::Operand A, math::Operand B>
HASTINGS_INLINE auto min(A a, B b) {
  if constexpr (math::Integral<A> && math::Integral<B>) {
    return b < a ? b : a;
  } else if constexpr (math::NonSimd<A> && math::NonSimd<B>) {
    return select(b < a, b, a);
  } else {
    return lane_min(a, b);
  }
}

template <math::Operand A, math::Operand B>
HASTINGS_INLINE auto max(A a, B b) {
  if constexpr (math::Integral<A> && math::Integral<B>) {
    return a < b ? b : a;
  } else if constexpr (math::NonSimd<A> && math::NonSimd<B>) {
    return select(a < b, b, a);
  } else {
    return lane_max(a, b);
  }
}

template <math::Operand A>
HASTINGS_INLINE auto inv_logit(A x) {
  return 1 / (1 + exp(-math::to_real(x)));
}

template <math::Operand A>
HASTINGS_INLINE auto logit(A p) {
  return log(math::to_real(p) / (1 - p));
}

template <math::Operand A>
HASTINGS_INLINE auto log1m(A x) {
  return log1p(-math::to_real(x));
}

/// Returns log(1 + exp(x)) without overflow.
template <math::Operand A>
HASTINGS_INLINE auto log1p_exp(A x) {
  return max(x, 0) + math::log1p_exp_nonpositive(-abs(math::to_real(x)));
}

template <math::Operand A>
HASTINGS_INLINE auto log_inv_logit(A x) {
  return -log1p_exp(-x);
}

template <math::Operand A, math::Operand B>
[[nodiscard]] HASTINGS_INLINE auto log_sum_exp(A a, B b) {
  // The difference of two equal infinities would be NaN.
  const auto distance = select(a == b, 0, abs(math::to_real(a) - b));
  return max(a, b) + math::log1p_exp_nonpositive(-distance);
}

/// Returns log(1 - exp(x)), or NaN if `x` is positive.
template <math::Operand A>
HASTINGS_INLINE auto log1m_exp(A x) {
  const auto is_near_zero = x > -math::max_expm1_series_argument;
  const auto power = math::foldable_exp(x);
  const auto complement = 1 - power;
  const auto series = math::expm1_near_zero(math::Common<A, A>(x));
  // One logarithm serves both cases. The second term is that of `foldable_log1p`.
  return math::foldable_log(select(is_near_zero, -series, complement)) +
         select(is_near_zero, 0, (1 - complement) - power);
}

/// Returns log(exp(a) - exp(b)), or NaN if `a` is less than `b`.
template <math::Operand A, math::Operand B>
HASTINGS_INLINE auto log_diff_exp(A a, B b) {
  // The difference of two equal infinities would be NaN.
  return a + log1m_exp(select(b == -infinity, -infinity, math::to_real(b) - a));
}

/// Returns the log density of a mixture of the log densities `first` and `second`, where `first`
/// has probability `weight`.
template <math::Operand W, math::Operand A, math::Operand B>
[[nodiscard]] HASTINGS_INLINE auto log_mix(W weight, A first, B second) {
  return log_sum_exp(math::foldable_log(weight) + first,
                     math::foldable_log1p(-math::to_real(weight)) + second);
}

/// Returns a log(b), or 0 if `a` is 0.
template <math::Operand A, math::Operand B>
HASTINGS_INLINE auto multiply_log(A a, B b) {
  return select(a == 0, 0, a * math::foldable_log(b));
}

template <math::Operand A>
HASTINGS_INLINE auto log_factorial(A n) {
#ifndef __CUDACC__
  if constexpr (math::Number<A> && math::NonSimd<A>)
    return A(math::look_up_log_factorial(n.value));
  else
#endif
    return math::foldable_lgamma(n + 1.0);
}

template <class T, math::Checks checks>
HASTINGS_INLINE math::DataScalar<T, checks> log_factorial(const math::DataElement<T, checks>& n) {
  return n.log_factorial != nullptr ? math::DataScalar<T, checks>(*n.log_factorial) : lgamma(n + 1);
}

/// Returns the standard normal cumulative distribution function at `x`.
template <math::Operand A>
HASTINGS_INLINE auto Phi(A x) {
  const auto tail = math::compute_normal_tail(x);
  const auto complement = 1 - tail;
  // Rounding down keeps 1 - Phi(x) from understating the tail. In the normalising constant of a
  // truncated distribution, that error would create a false mode.
  constexpr double ulp = math::is_f32<A> ? 0x1p-24 : 0x1p-53;
  const auto is_rounded_up = 1 - complement < tail && complement < 1;
  return select(x < 0, tail, select(is_rounded_up, complement - ulp, complement));
}

/// Returns log(Phi(x)), without underflow in either tail. It is branch-free, so a compiler hoists
/// the normalising constant of a truncated distribution out of a likelihood loop.
template <math::Operand A>
HASTINGS_INLINE auto log_Phi(A x) {
  const auto z = math::to_real(x);
  const auto is_asymptotic = z < (math::is_f32<A> ? -12 : -30);
  const auto tail = math::compute_normal_tail(z);
  const auto complement = 1 - tail;
  // One logarithm serves the three cases.
  const auto logarithm =
      math::foldable_log(select(is_asymptotic, -z, select(z < 0, tail, complement)));
  // This is the asymptotic series of log(-z Phi(z) / phi(z)), where phi is the density.
  const auto w = 1 / square(z);
  const auto series = w * math::evaluate_polynomial(w, -1, 2.5, -37.0 / 3, 88.25, -816.2);
  return select(is_asymptotic, -0.5 * z * z - (logarithm + math::log_sqrt_two_pi - series),
                logarithm + select(z < 0, 0, (1 - complement) - tail));
}

}  // namespace hastings
