// Variates on demand: the `rng` that a model's `propose` receives.
#pragma once

#include <hastings/kernels/random/counter_rng.hpp>

namespace hastings::kernels {

/// Consumes the blocks of one stream of one step in order, and returns variates as `Result`.
template <class Real, class Result = Real>
class SequentialRng {
 public:
  HASTINGS_INLINE explicit SequentialRng(const CounterRng<Real>& counter,
                                         RandomStream stream = RandomStream::sequential)
      : counter_(counter), stream_(stream) {}

  /// Returns a value in (0, 1), on a grid of 2^23 points that is symmetric about 1/2.
  HASTINGS_INLINE Result uniform() {
    return math::convert<Result>(
        CounterRng<Real>::to_uniform((generate_word_pair().first & ~0x1ffU) ^ 0x100U));
  }

  HASTINGS_INLINE Result normal() {
    has_spare_normal_ = !has_spare_normal_;
    if (!has_spare_normal_) return math::convert<Result>(spare_normal_);
    const auto words = generate_word_pair();
    const auto pair = CounterRng<Real>::to_normals(words.first, words.second);
    spare_normal_ = pair.second;
    return math::convert<Result>(pair.first);
  }

 private:
  using Word = typename CounterRng<Real>::Word;

  HASTINGS_INLINE Pair<Word> generate_word_pair() {
    if (pair_count_++ % 2 == 1) return {block_.z, block_.w};
    block_ = counter_.generate_block(stream_, pair_count_ / 2);
    return {block_.x, block_.y};
  }

  CounterRng<Real> counter_;
  RandomStream stream_;
  u32 pair_count_ = 0;
  PhiloxBlock<Word> block_{};
  Noise<Real> spare_normal_;
  bool has_spare_normal_ = false;
};

}  // namespace hastings::kernels
