// Uniform and normal variates, addressed by seed, population, chain and step. No generator state is
// stored, so the thread count, the launch size and a resume change no draw.
//
// Variates are single precision under either state precision. Each has 32 random bits, and normals
// reach 6.6 sd. Random walks use fewer bits; see walk_rng.hpp.
#pragma once

#include <hastings/kernels/approximate_math.hpp>
#include <hastings/kernels/model/binding.hpp>
#include <hastings/kernels/random/philox.hpp>
#include <hastings/math/functions.hpp>

#ifndef HASTINGS_NO_LANES
#include <hastings/kernels/random/lane_noise.hpp>
#endif

// cuRAND's header takes a second to parse, so generated source asks for it only where it is used.
#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)
#define HASTINGS_CURAND_VARIATES
#elif defined(__CUDACC_RTC__) && defined(HASTINGS_CURAND_VARIATES)
#include <curand_kernel.h>
#endif

namespace hastings::kernels {

/// Independent Philox substreams within one step. The values are part of the counter.
enum class RandomStream : u32 { step, mixture, sequential, replica_swap, initialization, walk };

inline constexpr int block_index_bits = 20;
inline constexpr int stream_bits = 4;
inline constexpr u64 max_step_index = u64{1} << (64 - block_index_bits - stream_bits);

/// The single-precision type with as many lanes as `Real`.
template <class Real>
using Noise = typename Real::template As<float>;

template <class Real>
struct WordType {
  using Type = typename Real::template As<u32>;
};
template <class T>
struct WordType<math::Scalar<T>> {
  using Type = u32;
};

/// Calls `visit` with indices `i` and, if it is below `count`, `i + 1`.
template <class Value, class Visit>
HASTINGS_INLINE void visit_pair(const Pair<Value>& pair, int i, int count, const Visit& visit) {
  visit(i, pair.first);
  if (i + 1 < count) visit(i + 1, pair.second);
}

/// The random words of one step, for the chains that a `Real` holds.
template <class Real>
class CounterRng {
 public:
  using Word = typename WordType<Real>::Type;

  HASTINGS_INLINE CounterRng(u64 seed, u32 population_index, u32 first_chain, u64 first_step)
      : step_index(first_step), seed_(seed), population_index_(population_index) {
    u32 chains[Real::lanes];
    for (int lane = 0; lane < Real::lanes; ++lane) chains[lane] = first_chain + lane;
    chain_indices_ = math::load<Word>(chains);
  }

  [[nodiscard]] HASTINGS_INLINE PhiloxBlock<Word> generate_block(RandomStream stream,
                                                                 u32 block_index) const {
    const u32 upper = static_cast<u32>(step_index >> 32) << stream_bits | static_cast<u32>(stream);
    return compute_philox(upper << block_index_bits | block_index, static_cast<u32>(step_index),
                          chain_indices_, population_index_, seed_);
  }

  /// Returns a value in (0, 1].
  static HASTINGS_INLINE Noise<Real> to_uniform(const Word& word) {
    if constexpr (math::NonSimd<Real>) {
#if defined(__CUDA_ARCH__) && defined(HASTINGS_CURAND_VARIATES)
      return _curand_uniform(word);
#else
      return static_cast<float>(word) * 0x1p-32F + 0x1p-33F;
#endif
    } else {
      return to_lane_uniform(word);
    }
  }

  static HASTINGS_INLINE Noise<Real> to_log_uniform(const Word& word) {
    if constexpr (!math::NonSimd<Real>) {
      return log_normalized_float(to_uniform(word));
    } else {
#ifdef __CUDA_ARCH__
      return compute_negative_log2(word) * float(-math::ln2);
#else
      return log(to_uniform(word));
#endif
    }
  }

  /// Applies the Box-Muller transform, with cuRAND's assignment of words.
  static HASTINGS_INLINE Pair<Noise<Real>> to_normals(const Word& radial, const Word& angular) {
    if constexpr (!math::NonSimd<Real>) {
      return to_lane_normals(radial, angular);
    } else {
      const float angle = static_cast<float>(static_cast<int>(angular)) * float(0x1p-31 * pi);
#ifdef __CUDA_ARCH__
#ifdef HASTINGS_CURAND_VARIATES
      if constexpr (sizeof(typename Real::Value) == sizeof(double)) {
        const float2 pair = _curand_box_muller(radial, angular);
        return {pair.x, pair.y};
      }
#endif
      const float radius =
          __nvvm_sqrt_approx_ftz_f(compute_negative_log2(radial) * float(2 * math::ln2));
      return {radius * __sinf(angle), radius * __cosf(angle)};
#else
      const auto radius = sqrt(-2 * to_log_uniform(radial));
      return {radius * sin(angle), radius * cos(angle)};
#endif
    }
  }

  u64 step_index;

 private:
#ifdef __CUDA_ARCH__
  /// Returns -log2 of the uniform. The hardware's error of 2^-22 could flip its sign near 1.
  static __device__ __forceinline__ float compute_negative_log2(u32 word) {
    return fabsf(__nvvm_lg2_approx_ftz_f(to_uniform(word).value));
  }
#endif

  Word chain_indices_;
  u64 seed_;
  u32 population_index_;
};

}  // namespace hastings::kernels
