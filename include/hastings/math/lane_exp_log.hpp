// Implements exp and log on SIMD lanes. Unlike xsimd's, these functions are branch-free, so a
// compiler hoists `log(sigma)` out of a likelihood loop. The coefficients are Chebyshev fits, and
// the tests require an error below 4 ulp.
#pragma once

#include <hastings/math/lanes.hpp>
#include <hastings/math/polynomials.hpp>

#include <limits>

namespace hastings::math {

template <class T>
struct FloatFormat {
  static constexpr bool is_single_precision = sizeof(T) == 4;
  using Bits = typename Conditional<is_single_precision, std::uint32_t, std::uint64_t>::Type;
  static constexpr int mantissa_bits = std::numeric_limits<T>::digits - 1;
  static constexpr int bias = std::numeric_limits<T>::max_exponent - 1;
  /// From this power of two upward, the low mantissa bits of a number hold its integer part.
  static constexpr T integer_threshold = T(Bits{1} << mantissa_bits);
  static constexpr Bits to_bits(T x) { return __builtin_bit_cast(Bits, x); }
};

/// Represents exp(x) as 2 half_power exp(r), where |r| <= ln(2) / 2.
template <class Real>
struct ReducedArgument {
  /// It is 2^(k - 1), because 2^k could overflow, and zero where exp(x) is nearly subnormal.
  Real half_power;
  Real r;
};

/// Reduces the argument of exp. `x` must be at most (bias + 1.25) ln(2), slightly above the
/// overflow threshold.
template <SimdPack Real>
HASTINGS_INLINE ReducedArgument<Real> reduce_exp_argument(Real x) {
  using F = FloatFormat<typename Real::Value>;
  x = lane_max(x, (1 - F::bias) * ln2);

  // Write x = k ln(2) + r. Adding `rounding_offset` leaves k - 1 + bias in the low mantissa bits.
  constexpr double rounding_offset = 1.5 * F::integer_threshold + (F::bias - 1);
  const Real shifted = x * (1 / ln2) + rounding_offset;
  const Real k = shifted - rounding_offset;
  constexpr double ln2_high = F::is_single_precision ? 0x1.62e4p-1 : 0x1.62e42feep-1;
  constexpr double ln2_low = F::is_single_precision ? ln2 - ln2_high : 1.90821492927058770002e-10;
  const auto exponent = shifted.template bit_cast_to<typename F::Bits>() << F::mantissa_bits;
  return {exponent.template bit_cast_to<typename Real::Value>(), (x - k * ln2_high) - k * ln2_low};
}

template <SimdPack Real>
HASTINGS_INLINE Real lane_exp(const Real& x) {
  using F = FloatFormat<typename Real::Value>;
  const auto [half_power, r] = reduce_exp_argument(lane_min(x, (F::bias + 1.25) * ln2));
  Real series;
  if constexpr (F::is_single_precision) {
    series =
        evaluate_polynomial(r, 1, 1, 0.5, 0.16666577, 0.0416665547, 0.00836317307, 0.00139261761);
  } else {
    series = evaluate_polynomial(
        r, 1, 1, 0.5000000000000001, 0.16666666666666667, 0.041666666666624162,
        0.0083333333333300644, 0.0013888888917196719, 0.00019841269863040545, 2.4801521322368693e-5,
        2.7557268480310026e-6, 2.7620075879983367e-7, 2.5100375832561234e-8);
  }
  return (series + series) * half_power;
}

/// Decomposes a positive normalized number x as 2^k m, where m is in [1 / sqrt(2), sqrt(2)).
template <SimdPack Real>
struct MantissaExponent {
  using T = typename Real::Value;
  using F = FloatFormat<T>;
  using Bits = typename F::Bits;

  HASTINGS_INLINE explicit MantissaExponent(const Real& x) {
    const auto bits = x.template bit_cast_to<Bits>();
    k_bits = (bits - F::to_bits(T(0.70710678118654752440))) & (~Bits{0} << F::mantissa_bits);
    m = (bits - k_bits).template bit_cast_to<T>();
  }

  [[nodiscard]] HASTINGS_INLINE Real multiply_exponent(double factor) const {
    if constexpr (F::is_single_precision) {
      return convert<Real>(k_bits.template bit_cast_to<int>()) * (factor / F::integer_threshold);
    } else {
      // Only AVX-512 has an instruction that converts 64-bit integers to double.
      const auto biased =
          ((k_bits + F::to_bits(1)) >> F::mantissa_bits) | F::to_bits(F::integer_threshold);
      return (biased.template bit_cast_to<T>() - (F::integer_threshold + F::bias)) * factor;
    }
  }

  typename Real::template As<Bits> k_bits;  ///< k, shifted into the exponent field.
  Real m;
};

/// Returns `addend` + log(1 + f), where 1 + f is in the range of `MantissaExponent::m`.
template <SimdPack Real>
HASTINGS_INLINE Real add_reduced_log1p(const Real& addend, const Real& f) {
  // 1 + f = (1 + s) / (1 - s), whose log is 2 atanh(s).
  const Real s = f / (f + 2);
  if constexpr (FloatFormat<typename Real::Value>::is_single_precision) {
    return addend + s * evaluate_polynomial(s * s, 2, 0.66666685, 0.399887806, 0.295799494);
  } else {
    return addend + s * evaluate_polynomial(s * s, 2, 0.66666666666666697, 0.39999999999899504,
                                            0.28571428625975485, 0.2222221113479508,
                                            0.18182889125261722, 0.15331721600556041,
                                            0.14616449685043406);
  }
}

/// Returns log(x) + `addend`, where `x` is positive and normalized.
template <SimdPack Real>
HASTINGS_INLINE Real log_normalized_float(const Real& x, const Real& addend = -0.0) {
  const MantissaExponent split(x);
  return add_reduced_log1p(split.multiply_exponent(ln2) + addend, split.m - 1);
}

/// Returns log(x) where that is not finite, and zero elsewhere. Adding it to the series handles the
/// special cases in parallel with the series, which shortens the dependency chain.
template <SimdPack Real>
HASTINGS_INLINE Real compute_log_special_cases(const Real& x) {
  return select(x > 0, select(x < infinity, 0, x), select(x == 0, -infinity, not_a_number));
}

template <SimdPack Real>
HASTINGS_INLINE Real lane_log(const Real& x) {
  using F = FloatFormat<typename Real::Value>;
  const auto is_subnormal = x < std::numeric_limits<typename Real::Value>::min();
  return log_normalized_float(
      select(is_subnormal, x * F::integer_threshold, x),
      compute_log_special_cases(x) - select(is_subnormal, F::mantissa_bits * ln2, 0));
}

/// Returns m - 1, where 1 + x = 2^k m is `split`, as 2^-k x + (2^-k - 1). That recovers the bits of
/// `x` that were rounded out of 1 + x. 2^-k must not underflow.
template <SimdPack Real>
HASTINGS_INLINE Real reduce_log1p_argument(const Real& x, const MantissaExponent<Real>& split) {
  using T = typename Real::Value;
  const Real scale = (FloatFormat<T>::to_bits(1) - split.k_bits).template bit_cast_to<T>();
  return scale * x + (scale - 1);
}

/// Returns log(1 + x) for -1 < x < 1e37, without the cost of the special cases.
template <SimdPack Real>
HASTINGS_INLINE Real lane_log1p_unchecked(const Real& x) {
  const MantissaExponent split(x + 1);
  return add_reduced_log1p(split.multiply_exponent(ln2), reduce_log1p_argument(x, split));
}

template <SimdPack Real>
HASTINGS_INLINE Real lane_log1p(const Real& x) {
  using T = typename Real::Value;
  const Real sum = x + 1;
  const MantissaExponent split(sum);
  // Where 2^-k would underflow, no bits were lost.
  const Real f = select(x > -1 && x < FloatFormat<T>::integer_threshold,
                        reduce_log1p_argument(x, split), split.m - 1);
  return add_reduced_log1p(split.multiply_exponent(ln2) + compute_log_special_cases(sum), f);
}

/// Returns log(1 + exp(x)) for x <= 0, as 2 atanh(s) with s = exp(x) / (exp(x) + 2). The
/// exponential is a Pade approximant, so one division serves both it and s.
template <SimdPack Real>
HASTINGS_INLINE Real lane_log1p_exp_nonpositive(const Real& x) {
  constexpr bool is_single_precision = FloatFormat<typename Real::Value>::is_single_precision;
  const auto [half_power, r] = reduce_exp_argument(x);
  const Real r2 = r * r;
  const Real even = is_single_precision
                        ? evaluate_polynomial(r2, 1, 1.0 / 10)
                        : evaluate_polynomial(r2, 1, 5.0 / 44, 1.0 / 792, 1.0 / 665280);
  const Real odd = is_single_precision ? evaluate_polynomial(r2, 0.5, 1.0 / 120)
                                       : evaluate_polynomial(r2, 0.5, 1.0 / 66, 1.0 / 15840);
  const Real numerator = (even + odd * r) * half_power;
  const Real s = numerator / (numerator + (even - odd * r));
  if constexpr (is_single_precision) {
    return s * evaluate_polynomial(s * s, 2, 0.666666403, 0.400075606, 0.282366198, 0.26851498);
  } else {
    return s * evaluate_polynomial(s * s, 2, 0.66666666666666659, 0.40000000000014583,
                                   0.28571428567108757, 0.22222222717427863, 0.18181789436132858,
                                   0.15385570064958623, 0.13314144209654936, 0.12001072809590713,
                                   0.088007384861446739, 0.16164045611943532);
  }
}

}  // namespace hastings::math
