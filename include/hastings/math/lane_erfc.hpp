// Implements a branch-free complementary error function on SIMD lanes.
#pragma once

#include <hastings/math/lane_exp_log.hpp>

namespace hastings::math {

template <SimdPack Real>
HASTINGS_INLINE Real lane_erfc(const Real& x) {
  using T = typename Real::Value;
  using F = FloatFormat<T>;
  constexpr double c = erfc_offset<Real>;
  const Real a = lane_min(x ^ (x & -0.0), max_erfc_argument<Real>);
  const Real inverse = 1 / (a + c);
  const Real series = evaluate_erfc_polynomial((a - c) * inverse);
  // The exponential would amplify the rounding error of a^2. That error is recovered from `high`,
  // the upper half of the bits of `a`, whose square is exact.
  constexpr auto upper_half_mask = ~typename F::Bits{0} << (F::mantissa_bits / 2 + 1);
  const Real high =
      (a.template bit_cast_to<typename F::Bits>() & upper_half_mask).template bit_cast_to<T>();
  const Real squared = a * a;
  const Real rounding_error = (high * high - squared) + (a - high) * (a + high);
  const Real tail = series * (inverse - inverse * rounding_error) * lane_exp(-squared);
  return select(x < 0, 2 - tail, tail);
}

}  // namespace hastings::math
