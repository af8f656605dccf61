// Philox4x32-10 (Salmon et al., 2011). A GPU calls cuRAND; the CPU computes the same words.
#pragma once

#include <hastings/math/cmath.hpp>

#ifdef __CUDACC_RTC__
#include <nv/target>

#include <curand_philox4x32_x.h>
#elif defined(__CUDACC__)
#include <curand_kernel.h>
#endif

namespace hastings::kernels {

using math::u32;
using math::u64;

template <class Value>
struct Pair {
  Value first, second;
};

template <class Word>
struct PhiloxBlock {
  Word x, y, z, w;
};

template <class Word>
struct Product {
  Word high, low;
};

HASTINGS_INLINE Product<u32> multiply_wide(u32 word, u32 factor) {
  const u64 product = static_cast<u64>(word) * factor;
  return {static_cast<u32>(product >> 32), static_cast<u32>(product)};
}

HASTINGS_INLINE u32 reorder_lanes(u32 word) { return word; }

#ifndef HASTINGS_NO_LANES
template <int width, int... I>
HASTINGS_INLINE auto multiply_wide(const math::Pack<u32, width, I...>& words, u32 factor) {
  using Words = math::Pack<u32, width, I...>;
  math::WideProduct products[] = {math::multiply_wide(words.registers[I], factor)...};
  return Product<Words>{Words(products[I].high...), Words(products[I].low...)};
}

template <int width, int... I>
HASTINGS_INLINE auto reorder_lanes(const math::Pack<u32, width, I...>& words) {
  return math::Pack<u32, width, I...>(math::reorder_lanes(words.registers[I])...);
}
#endif

/// Each word has its own type, so a word that all lanes share stays scalar until a round mixes it.
/// A SIMD multiplication permutes the lanes. z and w pass through an even number of them, so only x
/// and y need `reorder_lanes` at the end.
template <int rounds, class X, class Y, class Z, class W>
HASTINGS_INLINE auto apply_philox_rounds(const X& x, const Y& y, const Z& z, const W& w,
                                         u32 key_low, u32 key_high) {
  if constexpr (rounds == 0) {
    return PhiloxBlock<X>{reorder_lanes(x), reorder_lanes(y), z, w};
  } else {
    const auto first = multiply_wide(x, 0xD2511F53U);
    const auto second = multiply_wide(z, 0xCD9E8D57U);
    return apply_philox_rounds<rounds - 1>(second.high ^ (y ^ key_low), second.low,
                                           first.high ^ (w ^ key_high), first.low,
                                           key_low + 0x9E3779B9U, key_high + 0xBB67AE85U);
  }
}

/// Returns the four random words at the counter (x, y, z, w), where z differs from lane to lane.
template <class Word>
HASTINGS_INLINE PhiloxBlock<Word> compute_philox(u32 x, u32 y, const Word& z, u32 w, u64 key) {
  const auto key_low = static_cast<u32>(key);
  const auto key_high = static_cast<u32>(key >> 32);
#ifdef __CUDA_ARCH__
  const uint4 words = curand_Philox4x32_10(uint4{x, y, z, w}, uint2{key_low, key_high});
  return {words.x, words.y, words.z, words.w};
#else
  if constexpr (requires { get_low_half(z); }) {
    const auto a = compute_philox(x, y, get_low_half(z), w, key);
    const auto b = compute_philox(x, y, get_high_half(z), w, key);
    return {concatenate_halves(a.x, b.x), concatenate_halves(a.y, b.y),
            concatenate_halves(a.z, b.z), concatenate_halves(a.w, b.w)};
  } else {
    return apply_philox_rounds<10>(x, y, z, w, key_low, key_high);
  }
#endif
}

}  // namespace hastings::kernels
