// Selects the SIMD register type, and defines the register operations that xsimd lacks.
#pragma once

#include <hastings/math/qualifiers.hpp>
#include <xsimd/xsimd.hpp>

namespace hastings::math {

// The architecture is explicit, not xsimd's default, so that a model and the library use the same
// register width.
#if defined(__AVX512BW__) && defined(__AVX512DQ__)
using Architecture = xsimd::avx512bw;
#define HASTINGS_X86(intrinsic) _mm512_##intrinsic
#elif defined(__AVX2__) && defined(__FMA__)
using Architecture = xsimd::avx2;
#define HASTINGS_X86(intrinsic) _mm256_##intrinsic
#elif defined(__SSE2__)
using Architecture = xsimd::sse2;
#define HASTINGS_X86(intrinsic) _mm_##intrinsic
#else
using Architecture = xsimd::neon64;
#endif

template <class T>
using RegisterOf = xsimd::batch<T, Architecture>;

/// Converts `count` values from `source` to `destination`. A scalar loop would store the
/// intermediate values to memory.
template <int count, class From, class To>
HASTINGS_INLINE void convert_array(const From* source, To* destination) {
  constexpr int width = RegisterOf<float>::size;
  using SourceVector [[gnu::vector_size(width * sizeof(From))]] = From;
  using DestinationVector [[gnu::vector_size(width * sizeof(To))]] = To;
  if constexpr (count > 0) {
    SourceVector input;
    __builtin_memcpy(&input, source, sizeof input);
    const DestinationVector output = __builtin_convertvector(input, DestinationVector);
    __builtin_memcpy(destination, &output, sizeof output);
    convert_array<count - width>(source + width, destination + width);
  }
}

// xsimd's min and max treat NaN differently across its versions and instruction sets.

/// Returns `a < b ? b : a` in each lane.
template <class T>
HASTINGS_INLINE RegisterOf<T> simd_max(const RegisterOf<T>& a, const RegisterOf<T>& b) {
#ifdef HASTINGS_X86
  if constexpr (is_same_v<T, float>) return HASTINGS_X86(max_ps)(b, a);
  if constexpr (is_same_v<T, double>) return HASTINGS_X86(max_pd)(b, a);
#else
  return xsimd::select(a < b, b, a);
#endif
}

/// Returns `b < a ? b : a` in each lane.
template <class T>
HASTINGS_INLINE RegisterOf<T> simd_min(const RegisterOf<T>& a, const RegisterOf<T>& b) {
#ifdef HASTINGS_X86
  if constexpr (is_same_v<T, float>) return HASTINGS_X86(min_ps)(b, a);
  if constexpr (is_same_v<T, double>) return HASTINGS_X86(min_pd)(b, a);
#else
  return xsimd::select(b < a, b, a);
#endif
}

/// Returns the correctly rounded square root. On NEON, xsimd's float sqrt is only an estimate, and
/// returns NaN for infinity.
template <class T>
HASTINGS_INLINE RegisterOf<T> simd_sqrt(const RegisterOf<T>& x) {
#ifndef HASTINGS_X86
  if constexpr (is_same_v<T, float>) return vsqrtq_f32(x);
#endif
  return xsimd::sqrt(x);
}

struct WideProduct {
  RegisterOf<u32> high, low;
};

// `multiply_wide` returns the high and low words of each 64-bit product, with its lanes permuted in
// the order that is cheapest for the instruction set. `reorder_lanes` applies the same permutation,
// which is its own inverse.
#ifdef HASTINGS_X86
/// In each group of four lanes, selects two lanes of `a` and then two of `b` by the bits of
/// `selector`.
template <int selector>
HASTINGS_INLINE RegisterOf<u32> shuffle_lanes(const RegisterOf<u32>& a, const RegisterOf<u32>& b) {
  using Floats = RegisterOf<float>::register_type;
  return __builtin_bit_cast(RegisterOf<u32>,
                            HASTINGS_X86(shuffle_ps)(__builtin_bit_cast(Floats, a),
                                                     __builtin_bit_cast(Floats, b), selector));
}

HASTINGS_INLINE WideProduct multiply_wide(const RegisterOf<u32>& words, u32 factor) {
  const RegisterOf<u32> factors(factor);
  const auto even = HASTINGS_X86(mul_epu32)(words, factors);
  const auto odd = HASTINGS_X86(mul_epu32)(HASTINGS_X86(srli_epi64)(words, 32), factors);
  return {shuffle_lanes<_MM_SHUFFLE(3, 1, 3, 1)>(even, odd),
          shuffle_lanes<_MM_SHUFFLE(2, 0, 2, 0)>(even, odd)};
}

HASTINGS_INLINE RegisterOf<u32> reorder_lanes(const RegisterOf<u32>& words) {
  return shuffle_lanes<_MM_SHUFFLE(3, 1, 2, 0)>(words, words);
}
#undef HASTINGS_X86
#else
HASTINGS_INLINE WideProduct multiply_wide(const RegisterOf<u32>& words, u32 factor) {
  const auto a = vreinterpretq_u32_u64(vmull_n_u32(vget_low_u32(words), factor));
  const auto b = vreinterpretq_u32_u64(vmull_high_n_u32(words, factor));
  return {vuzp2q_u32(a, b), vuzp1q_u32(a, b)};
}

HASTINGS_INLINE RegisterOf<u32> reorder_lanes(const RegisterOf<u32>& words) { return words; }
#endif

}  // namespace hastings::math
