// Evaluates polynomials on any number type, and defines those that several functions share.
#pragma once

#include <hastings/math/scalar.hpp>

namespace hastings::math {

/// Evaluates the polynomial in `x` that has every second coefficient, by Horner's rule.
template <class Real>
HASTINGS_INLINE Real evaluate_alternate_terms(const Real& /*x*/, double last,
                                              double /*skipped*/ = 0) {
  return Real(last);
}
template <class Real, class... Rest>
HASTINGS_INLINE Real evaluate_alternate_terms(const Real& x, double first, double /*skipped*/,
                                              double next, Rest... rest) {
  return evaluate_alternate_terms(x, next, rest...) * x + first;
}

/// Evaluates a polynomial in `x` whose coefficients start at the constant term. With 7 or more
/// coefficients the even and odd terms are summed independently, which halves the latency.
template <class Real, class... Rest>
HASTINGS_INLINE Real evaluate_polynomial(const Real& x, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return Real(first);
  } else if constexpr (sizeof...(rest) < 6) {
    return evaluate_polynomial(x, rest...) * x + first;
  } else {
    const Real squared = x * x;
    return evaluate_alternate_terms(squared, rest...) * x +
           evaluate_alternate_terms(squared, first, rest...);
  }
}

/// The largest |x| at which `expm1_near_zero` is accurate to 2 ulp.
inline constexpr double max_expm1_series_argument = 0.35;

/// Returns exp(x) - 1 by its Taylor series.
template <class Real>
HASTINGS_INLINE Real expm1_near_zero(const Real& x) {
  return x * evaluate_polynomial(x, 1, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040,
                                 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800,
                                 1.0 / 479001600, 1.0 / 6227020800);
}

/// The constant c of `evaluate_erfc_polynomial`.
template <class Real>
inline constexpr double erfc_offset = is_f32<Real> ? 2 : 4;

/// The largest a of `evaluate_erfc_polynomial`. erfc underflows before it.
template <class Real>
inline constexpr double max_erfc_argument = is_f32<Real> ? 10 : 27;

/// Returns erfc(a) exp(a^2) (a + c) for a >= 0, which is nearly a polynomial in
/// `s` = (a - c) / (a + c) (Shepherd and Laframboise, 1981). The coefficients are Chebyshev fits.
template <class Real>
HASTINGS_INLINE Real evaluate_erfc_polynomial(const Real& s) {
  if constexpr (is_f32<Real>) {
    return evaluate_polynomial(s, 1.0215827, -0.68716093, 0.279472649, -0.0364357454, -0.0215138648,
                               0.0064316308, 0.00307829059, -7.07363031e-4, -5.65496705e-4,
                               -7.33065146e-5);
  } else {
    return evaluate_polynomial(
        s, 1.0959956610004911, -0.97654872908088619, 0.77320870226523713, -0.54085383131281975,
        0.33085158787803004, -0.17401093725204749, 0.076381514907254632, -0.0263700531784305,
        0.0061120557058091044, -2.8096004892616992e-4, -4.5505321623926075e-4,
        1.7681795271989402e-4, -3.6321650267343948e-6, -1.8874491761519248e-5,
        4.6846669941683442e-6, 1.4458530824358068e-6, -8.2785089792266046e-7,
        -9.4632483392112196e-8, 1.0513740400861738e-7, 8.1515843618793367e-9,
        -6.3690248047465811e-9);
  }
}

}  // namespace hastings::math
