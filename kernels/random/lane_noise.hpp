// Converts random words to uniforms and normals, on SIMD lanes.
#pragma once

#include <hastings/kernels/random/philox.hpp>

namespace hastings::kernels {

template <math::SimdPack Word>
HASTINGS_INLINE auto to_signed_float(const Word& word) {
  return math::convert<typename Word::template As<float>>(word.template bit_cast_to<int>());
}

/// Returns values in (0, 1].
template <math::SimdPack Word>
HASTINGS_INLINE auto to_lane_uniform(const Word& word) {
  return to_signed_float(word >> 1) * 0x1p-31 + 0x1p-32;
}

/// Interprets a word as the angle `t` pi / 2, in [-pi / 2, pi / 2), plus pi if `sign` is set.
/// Adding pi only flips a sign bit, so the normals are exactly symmetric.
template <math::SimdPack Word>
struct Angle {
  using Float = typename Word::template As<float>;

  HASTINGS_INLINE explicit Angle(const Word& word)
      : t(to_signed_float(word << 1) * 0x1p-31),
        sign(((word + 0x40000000U) & 0x80000000U).template bit_cast_to<float>()) {}

  Float t;
  Float sign;
};

/// Applies the Box-Muller transform, with an error of about 1e-7 of the radius.
template <math::SimdPack Word, class Float = typename Angle<Word>::Float>
HASTINGS_INLINE Pair<Float> to_lane_normals(const Word& radial, const Word& angular) {
  const auto [t, sign] = Angle(angular);
  const Float radius = sqrt(-2 * log_normalized_float(to_lane_uniform(radial))) ^ sign;
  return {radius * (t * evaluate_polynomial(t * t, 1.57079632, -0.64596376, 0.0796899183,
                                            -4.67414384e-3, 1.51671704e-4)),
          radius * evaluate_polynomial(t * t, 0.999999953, -1.2336982, 0.253650674, -0.0208105152,
                                       8.58134467e-4)};
}

/// Like `to_lane_normals` with an error of 1e-4 of the radius, shorter series and no division.
template <math::SimdPack Float, math::SimdPack Word>
HASTINGS_INLINE Pair<Float> to_coarse_lane_normals(const Float& uniform, const Word& angular) {
  if constexpr (requires { get_low_half(uniform); }) {
    const auto a = to_coarse_lane_normals(get_low_half(uniform), get_low_half(angular));
    const auto b = to_coarse_lane_normals(get_high_half(uniform), get_high_half(angular));
    return {concatenate_halves(a.first, b.first), concatenate_halves(a.second, b.second)};
  } else {
    const auto [t, sign] = Angle(angular);
    const math::MantissaExponent u(uniform);
    const Float f = u.m - 1;
    const Float squared = u.multiply_exponent(-2 * math::ln2) +
                          f * evaluate_polynomial(f, -1.99994566, 0.998773004, -0.671865183,
                                                  0.544067096, -0.362058396);
    const Float radius = sqrt(squared) ^ sign;
    return {
        radius * (t * evaluate_polynomial(t * t, 1.57032002, -0.642113167, 0.071860854)),
        radius * evaluate_polynomial(t * t, 0.999993295, -1.2334845, 0.252580239, -0.0190957353)};
  }
}

}  // namespace hastings::kernels
