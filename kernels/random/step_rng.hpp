// The full-precision variates of one Metropolis-Hastings step.
#pragma once

#include <hastings/kernels/random/sequential_rng.hpp>

namespace hastings::kernels {

/// A step's first block supplies the accept test, one uniform and two normals, so it suffices in up
/// to two dimensions. Each getter returns the same values until the next `begin_step`.
template <class Real>
class StepRng {
  using Counter = CounterRng<Real>;

 public:
  HASTINGS_INLINE explicit StepRng(const Counter& counter) : counter_(counter) {}

  HASTINGS_INLINE void begin_step(u64 step_index) {
    counter_.step_index = step_index;
    first_block_ = counter_.generate_block(RandomStream::step, 0);
  }

  /// Returns the variate of the accept test, which a proposal must not use.
  [[nodiscard]] HASTINGS_INLINE Noise<Real> get_log_uniform() const {
    return Counter::to_log_uniform(first_block_.x);
  }

  /// Returns a value in (0, 1].
  [[nodiscard]] HASTINGS_INLINE Noise<Real> get_uniform() const {
    return Counter::to_uniform(first_block_.y);
  }

  /// Calls `visit(i, normal)` for each i below `count`.
  template <class Visit>
  HASTINGS_INLINE void for_each_normal(int count, const Visit& visit) const {
    visit_pair(Counter::to_normals(first_block_.z, first_block_.w), 0, count, visit);
    HASTINGS_UNROLL
    for (int i = 2; i < count; i += 4) {
      const auto words = counter_.generate_block(RandomStream::step, i / 4 + 1);
      visit_pair(Counter::to_normals(words.x, words.y), i, count, visit);
      if (i + 2 < count) visit_pair(Counter::to_normals(words.z, words.w), i + 2, count, visit);
    }
  }

  /// Returns a source of any number of further variates. Call it at most once per step.
  [[nodiscard]] HASTINGS_INLINE SequentialRng<Real> make_sequential_rng() const {
    return SequentialRng<Real>(counter_);
  }

  [[nodiscard]] HASTINGS_INLINE const Counter& get_counter() const { return counter_; }

 private:
  Counter counter_;
  PhiloxBlock<typename Counter::Word> first_block_{};
};

}  // namespace hastings::kernels
