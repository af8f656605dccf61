// The variates of the symmetric random walks, which need fewer random bits than other proposals.
//
// A walk is exact with any symmetric noise, so one word makes two normals: 20 bits give the radius,
// with tails to 5.4 sd, and 12 the angle. The accept test uses all 32 bits of its word.
#pragma once

#include <hastings/kernels/random/counter_rng.hpp>

namespace hastings::kernels {

/// An even step and the next share one block, which holds their accept tests and first normals.
template <class Real>
class WalkRng {
  using Counter = CounterRng<Real>;
  using Word = typename Counter::Word;
  using Float = Noise<Real>;

 public:
  /// If `normal_count`, the number of normals per step, is 1, two steps also share a pair.
  HASTINGS_INLINE WalkRng(const Counter& counter, int normal_count)
      : counter_(counter), normal_count_(normal_count) {}

  /// Successive calls must have consecutive values of `step_index`.
  HASTINGS_INLINE void begin_step(u64 step_index) {
    const bool is_even = step_index % 2 == 0;
    if (is_even || !has_started_) {
      counter_.step_index = step_index & ~u64{1};
      const auto words = counter_.generate_block(RandomStream::walk, 0);
      current_ = {Counter::to_log_uniform(words.x), to_normals(words.y)};
      next_.log_uniform = Counter::to_log_uniform(words.z);
      if (normal_count_ == 1) {
        next_.normals.first = current_.normals.second;
      } else {
        next_.normals = to_normals(words.w);
      }
      has_started_ = true;
    }
    if (!is_even) current_ = next_;
    counter_.step_index = step_index;
  }

  [[nodiscard]] HASTINGS_INLINE u64 get_step_index() const { return counter_.step_index; }
  [[nodiscard]] HASTINGS_INLINE Float get_log_uniform() const { return current_.log_uniform; }
  [[nodiscard]] HASTINGS_INLINE Float get_first_normal() const { return current_.normals.first; }

  /// Calls `visit(i, normal)` for each i below `count`, which must equal `normal_count`.
  template <class Visit>
  HASTINGS_INLINE void for_each_normal(int count, const Visit& visit) const {
    visit_pair(current_.normals, 0, count, visit);
    HASTINGS_UNROLL
    for (int i = 2; i < count; i += 8) {
      // GCC would keep a const block in memory, and so store its words twice.
      auto block = counter_.generate_block(RandomStream::walk, i / 8 + 1);
      const Word words[] = {block.x, block.y, block.z, block.w};
      HASTINGS_UNROLL
      for (int k = 0; k < 4 && i + 2 * k < count; ++k)
        visit_pair(to_normals(words[k]), i + 2 * k, count, visit);
    }
  }

  static HASTINGS_INLINE Pair<Float> to_normals(const Word& word) {
    // The offset centres the angle in its interval; an angle on an axis would make one normal zero.
    const Word angular = (word << 20) + 0x80000U;
    if constexpr (math::NonSimd<Real>) {
      return Counter::to_normals((word & ~0xfffU) | 0x800U, angular);
    } else {
      return to_coarse_lane_normals(to_signed_float(word >> 12) * 0x1p-20 + 0x1p-21, angular);
    }
  }

 private:
  struct StepVariates {
    Float log_uniform;
    Pair<Float> normals;
  };

  Counter counter_;
  int normal_count_;
  StepVariates current_;
  StepVariates next_;
  bool has_started_ = false;
};

}  // namespace hastings::kernels
