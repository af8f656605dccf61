// Keeps each round of steps short in time. That decides when a run can pause, but changes no draw.
#pragma once

#include <algorithm>

#include "host/support/types.hpp"

namespace hastings {

class RoundSizeController {
 public:
  [[nodiscard]] u64 get_step_count(u64 evaluations_per_step) const {
    return std::max<u64>(1, static_cast<u64>(evaluations_per_round_ / evaluations_per_step));
  }

  /// Updates the estimate from a round of `evaluation_count` density evaluations that took
  /// `seconds`.
  void observe(u64 evaluation_count, double seconds) {
    // Far below any display driver's timeout, and short enough to respond to Ctrl-C.
    constexpr double target_seconds = 0.15;
    constexpr double max_growth = 16;
    const double estimate =
        evaluation_count * target_seconds / std::max(seconds, target_seconds / max_growth);
    // A round that ended early is mostly overhead, so it never lowers the estimate.
    evaluations_per_round_ =
        std::max(estimate, seconds < target_seconds ? evaluations_per_round_ : 0);
  }

 private:
  double evaluations_per_round_ = 0;
};

}  // namespace hastings
