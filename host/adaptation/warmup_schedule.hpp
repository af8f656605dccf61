// The lengths and thresholds of warm-up. docs/method.md describes its stages.
#pragma once

#include <algorithm>

#include "host/state/run_config.hpp"

namespace hastings {

/// The proposal is refitted once per window, and its scales are adjusted after each segment.
inline constexpr int segments_per_window = 4;

/// The effort of the search for modes, mostly as multiples of the number of warm-up chains.
struct ModeSearchSchedule {
  int first_start_count = 16;  ///< Each round has twice the starts of the last.
  int max_start_count = 112;
  double evaluations_per_chain = 100;  ///< The budget of the optimiser.
  double budget_dimension = 10;        ///< Above this dimension, the budget grows in proportion.
  /// Both limits are multiplied by this while the search is still finding significant basins.
  double extension_factor = 64;
  int probes_per_chain = 4;             ///< In one screening batch.
  int max_screening_batches = 40;       ///< Per round.
  int min_screening_batches = 6;        ///< For a model that is cheap to evaluate.
  int multimodal_screening_factor = 5;  ///< A target with two modes is more likely to have a third.
  int min_draw_count = 128;             ///< For weighing a basin.
  int max_basin_count = 32;
};

/// The default values are the preset for a single data set. Lengths are in steps per chain.
struct WarmupSchedule {
  /// Returns `limit`, increased in proportion above 50 dimensions, where a walk is that much
  /// slower.
  static constexpr u64 scale_step_limit(u64 limit, int dimension) {
    return std::max<u64>(limit, limit / 50 * dimension);
  }

  /// Returns the part of a fixed `warmup` that precedes cloning. The rest decorrelates the clones.
  static constexpr u64 count_steps_before_cloning(u64 warmup) {
    return warmup - std::min<u64>(warmup / 8, 256);
  }

  ModeSearchSchedule mode_search{};

  // Burn-in with a fixed proposal.
  u64 min_steps_per_ladder_update = 16;

  // Scale search.
  u64 scale_search_steps = 96;
  u64 scale_search_divisor = 4;  ///< The search takes at most a fixed warm-up divided by this.

  // Coarse adaptation.
  u64 min_coarse_segment_steps = 4;
  u64 coarse_segment_divisor = 32;  ///< A segment's length is the steps so far divided by this.
  u64 min_coarse_steps = 400;
  /// A funnel fills too slowly for the stationarity test, so only a simple target may stop this
  /// early.
  u64 min_coarse_steps_for_simple_target = 160;
  u64 coarse_step_limit = 3000;
  int min_stationarity_pass_count = 2;
  int min_windows_before_outlier_replacement = 2;
  /// A mode that is rare on the hot levels is found by only a few replicas in ten thousand.
  double min_round_trip_count = 25'000;
  int full_refit_period = 5;  ///< In windows; 0 means never.
  /// Above this independence acceptance rate, a more complex proposal has little to gain.
  double good_fit_acceptance = 0.72;

  // New modes.
  int max_new_mode_count = 6;
  int min_windows_before_first_mode = 6;
  int windows_per_new_mode = 4;  ///< Windows of full refits that follow each new mode.
  /// Below this independence acceptance rate, a large importance weight does not indicate a mode.
  double min_acceptance_for_mode_search = 0.3;
  int new_mode_chain_stride = 8;  ///< One chain in this many is moved to a new mode.

  // Several basins.
  int windows_without_jumps = 3;  ///< Windows in which each basin is fitted to its own chains.
  int min_windows_with_basins = 8;
  double max_omitted_mass = 0.005;  ///< Above this, a run with too many modes fails.

  // Final adaptation.
  u64 min_final_segment_steps = 6;
  u64 coordinates_per_final_step = 8;
  int final_window_count = 3;
  int final_refit_window = 2;  ///< The index of the window that begins with the last full refit.
  /// Below this independence acceptance rate, the stage also begins with a full refit.
  double poor_fit_acceptance = 0.6;
  /// A fixed warm-up reserves this, and its elapsed steps over `final_reserve_divisor`, for the
  /// stage.
  u64 reserved_final_steps = 72;
  u64 final_reserve_divisor = 8;

  // With fewer than `min_chains_for_funnel_test` sampling chains, warm-up alone must detect a
  // funnel, so its last window is longer and its observation has more weight, by `funnel_factor`.
  int min_chains_for_funnel_test = 512;
  int funnel_factor = 8;
  double funnel_weight = 16;

  // Tail check and cloning.
  int tail_check_chain_count = 8192;  ///< 0 skips the check.
  /// A chain that has not moved for this fraction of warm-up always becomes a superchain.
  double stuck_fraction = 0.25;
  u64 first_mixing_steps = 16;
  u64 mixing_step_limit = 1024;
  /// Steps for chains to separate from a shared point when no superchain test can confirm it.
  u64 decorrelation_steps = 64;
  u64 max_steps_after_truncation = 64;
};

/// Under `--by` there are thousands of small posteriors, each with a low ESS target.
inline constexpr WarmupSchedule group_schedule{.mode_search = {.first_start_count = 6,
                                                               .max_start_count = 12,
                                                               .evaluations_per_chain = 50,
                                                               .extension_factor = 32,
                                                               .probes_per_chain = 2,
                                                               .max_screening_batches = 4,
                                                               .min_screening_batches = 1,
                                                               .min_draw_count = 32,
                                                               .max_basin_count = 6},
                                               .scale_search_steps = 48,
                                               .min_coarse_steps = 96,
                                               .min_coarse_steps_for_simple_target = 96,
                                               .coarse_step_limit = 1000,
                                               .min_round_trip_count = 0,
                                               .full_refit_period = 0,
                                               .good_fit_acceptance = 0.5,
                                               .max_new_mode_count = 0,
                                               .min_final_segment_steps = 4,
                                               .final_window_count = 1,
                                               .tail_check_chain_count = 0,
                                               .decorrelation_steps = 16};

/// The stationarity test has little power on a group's few chains. Independence moves converge
/// within `group_schedule`'s minimum anyway, but a random walk needs a longer one.
inline constexpr WarmupSchedule group_walk_schedule = [] {
  WarmupSchedule schedule = group_schedule;
  schedule.min_coarse_steps = 1000;
  schedule.coarse_step_limit = 3000;
  return schedule;
}();

inline constexpr WarmupSchedule default_schedule;

inline const WarmupSchedule& get_schedule(const RunConfig& config) {
  if (!config.is_grouped) return default_schedule;
  return config.method == Method::automatic ? group_schedule : group_walk_schedule;
}

}  // namespace hastings
