// Everything that is recorded of the steps after warm-up. Its size does not grow with their number.
#pragma once

#include "host/adaptation/funnel_detector.hpp"
#include "host/backends/task.hpp"
#include "host/state/chain_set.hpp"
#include "host/state/run_config.hpp"
#include "host/statistics/batch_means.hpp"

namespace hastings {

// Thousands of groups may be in progress, so each has smaller statistics than one data set.
inline constexpr int group_bin_count = 512;
inline constexpr int group_subsample_size = 256;

/// The first chains' sums of deviations and of their squares after `draw_count` draws.
struct MomentSnapshot {
  static constexpr int max_chain_count = 1024;

  void serialize(auto& archive) {
    archive("draw_count", draw_count);
    archive("sums", sums);
  }

  u64 draw_count = 0;
  std::vector<double> sums;  ///< Indexed [quantity][sum_row or square_sum_row][chain].
};

struct SamplingStatistics {
  /// Allocates the accumulators, with histogram bins that suit the `pilot` draws.
  void begin(const RunContext& context, const Draws& pilot);

  /// Returns the draws that `add` needs in the next task's `global_draws`.
  [[nodiscard]] DrawSelection select_draws(const RunContext& context) const;

  void add(const RunContext& context, const ChainSet& chains, const Task& task);

  void serialize(auto& archive) {
    archive("step_count", step_count);
    archive("draw_count", draw_count);
    archive("accepted_count", accepted_count);
    archive("nan_count", nan_count);
    archive("swap_count", swap_count);
    archive("accumulators", accumulators);
    archive("batches", batches);
    archive("early", early);
    archive("recent", recent);
    archive("funnel", funnel);
    archive("draw_subsample", draw_subsample);
  }

  u64 step_count = 0;      ///< Per chain.
  u64 draw_count = 0;      ///< Per chain.
  u64 accepted_count = 0;  ///< Over all chains of the posterior level.
  u64 nan_count = 0;       ///< Over all chains of the posterior level.
  u64 swap_count = 0;      ///< The number of times at which replicas were due to swap.
  SummaryAccumulators accumulators;
  BatchMeans batches;     ///< Used only with fewer than `min_chains_for_nested_rhat` chains.
  MomentSnapshot early;   ///< At the second last power of two: a quarter to half of the run.
  MomentSnapshot recent;  ///< At the last power of two.
  FunnelDetector funnel;
  /// A few thousand draws, for quantiles within bins, tail ESS, rank R-hat and the report's plots.
  DrawStore draw_subsample;
};

}  // namespace hastings
