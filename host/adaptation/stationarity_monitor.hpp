// Tests whether the distribution of the chains has stopped changing during warm-up.
#pragma once

#include "host/state/chain_storage.hpp"

namespace hastings {

class StationarityMonitor {
 public:
  /// An observation at `step_count` is compared with the last one at or before this step.
  static constexpr u64 get_reference_step(u64 step_count) { return 2 * step_count / 3; }

  /// Records the posterior level's location and spread after `step_count` steps, and tests them.
  void observe(const ChainStorage& storage, u64 step_count);

  /// Returns the number of consecutive observations that found no change.
  [[nodiscard]] int get_pass_count() const { return pass_count_; }

  void serialize(auto& archive) {
    archive("step_counts", step_counts_);
    archive("statistics", statistics_);
    archive("pass_count", pass_count_);
  }

 private:
  std::vector<u64> step_counts_;  ///< One per observation.
  /// For each observation, pairs of an estimate and its variance: the location and the spread of
  /// each coordinate and of the log density.
  std::vector<double> statistics_;
  int pass_count_ = 0;
};

}  // namespace hastings
