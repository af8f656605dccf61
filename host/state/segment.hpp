// The steps between two adaptation decisions.
#pragma once

#include <vector>

#include "host/support/types.hpp"

namespace hastings {

/// The driver may split a segment into any number of tasks, which changes no draw.
struct Segment {
  [[nodiscard]] double get_acceptance_rate(int level, int chain_count) const {
    return static_cast<double>(accepted_counts[level]) /
           (static_cast<double>(step_count) * chain_count);
  }

  void serialize(auto& archive) {
    archive("step_count", step_count);
    archive("swaps_replicas", swaps_replicas);
    archive("completed_step_count", completed_step_count);
    archive("accepted_counts", accepted_counts);
    archive("nan_count", nan_count);
  }

  u64 step_count = 0;
  bool swaps_replicas = true;
  u64 completed_step_count = 0;
  std::vector<u64> accepted_counts{};  ///< One per level.
  u64 nan_count = 0;                   ///< On the posterior level.
};

}  // namespace hastings
