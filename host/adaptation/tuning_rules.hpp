// Rules that several adapters share.
#pragma once

#include "host/adaptation/proposal_adapter.hpp"

namespace hastings {

/// Returns 2.38 / sqrt(dimension), the optimal scale of a random walk on a standard normal target.
double get_optimal_walk_scale(int dimension);

/// Returns the acceptance rate of that walk.
double get_optimal_walk_acceptance(int dimension);

/// Returns the factor by which to multiply a scale to move `acceptance_rate` towards `target_rate`.
double compute_scale_factor(double acceptance_rate, double target_rate);

/// Like `compute_scale_factor` for a walk relative to a fitted covariance, whose `scale` has a
/// floor.
double compute_walk_scale_factor(double scale, double acceptance_rate, int dimension);

/// Returns the relative walk scale after a refit. Samples that are still contracting need a small
/// scale, and soon afterwards a normal one again, so `previous_scale` is capped.
double carry_over_walk_scale(double previous_scale, int dimension);

/// Returns true if `window` begins with a refit from more snapshots, and of any complexity.
bool is_full_refit_due(const RunConfig& config, const Window& window,
                       double independence_acceptance);

/// Returns the number of recent snapshots to fit. Older ones predate convergence in the coarse
/// stage.
int choose_snapshot_count(const ChainStorage& storage, const Window& window, bool is_full_refit);

}  // namespace hastings
