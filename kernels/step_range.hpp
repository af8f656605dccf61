// A range of step indices with thinning.
#pragma once

#include <hastings/math/qualifiers.hpp>

namespace hastings::kernels {

using math::u64;

/// Consecutive steps, of which `first_retained`, `first_retained + thin`, ... yield draws.
struct StepRange {
  static constexpr u64 no_draw = ~u64{0};
  /// Kernels count in floats, which are exact up to this value. No range crosses a multiple of it.
  static constexpr int max_step_count = 1 << 24;

  [[nodiscard]] HASTINGS_INLINE u64 get_end() const { return first_step + step_count; }

  [[nodiscard]] HASTINGS_INLINE u64 count_draws() const {
    return first_retained < get_end() ? (get_end() - 1 - first_retained) / thin + 1 : 0;
  }

  [[nodiscard]] HASTINGS_INLINE StepRange without_draws() const { return {first_step, step_count}; }

  /// Removes and returns the first `count` steps, or all steps if fewer remain.
  HASTINGS_INLINE StepRange split_front(int count) {
    StepRange front = *this;
    front.step_count = count < step_count ? count : step_count;
    first_retained += front.count_draws() * thin;
    first_step += front.step_count;
    step_count -= front.step_count;
    return front;
  }

  u64 first_step = 0;
  int step_count = 0;
  u64 first_retained = no_draw;
  u64 thin = 1;
};

}  // namespace hastings::kernels
