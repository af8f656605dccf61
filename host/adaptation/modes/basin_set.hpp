// Operations on the basins that warm-up samples separately.
#pragma once

#include <span>

#include "host/adaptation/fitting/fitting.hpp"
#include "host/adaptation/modes/basin.hpp"
#include "host/model/inspection.hpp"

namespace hastings {

/// Returns the index of the basin in which each point is most likely.
std::vector<int> assign_to_basins(std::span<const Basin> basins, const SampleSet& samples);

/// Returns the Gaussian fit of `samples`, or nothing if they are degenerate.
std::optional<Basin> fit_basin(const SampleSet& samples);

/// Moves each basin towards the mean and covariance of its samples. One that has few samples keeps
/// its shape, so no basin is lost when the chains leave it.
void refit_basins(std::span<Basin> basins, const SampleSet& samples,
                  std::span<const double> periodic_centres);

/// Returns the mode of each basin, numbered from 0. Basins with no valley between them share one.
std::vector<int> group_into_modes(std::span<const Basin> basins, const BoundModel& model);

struct BasinCoverage {
  std::vector<WeighedBasin>
      missed_basins;                   ///< Those with far fewer chains than their mass implies.
  double chains_log_mass = -infinity;  ///< Of the region that the chains sample.
  bool are_chains_negligible = false;  ///< Whether the chains' own region has negligible mass.
};

/// Returns the fraction of the mass that is in missed basins which are not `is_reliable`, or
/// which follow the first `max_basin_count`. That estimates the mass that a run would still omit.
double estimate_omitted_mass(const BasinCoverage& coverage, int max_basin_count);

/// Compares the `candidates` with `samples` of the chains. `proposal` is fitted to those, or null.
BasinCoverage check_basin_coverage(std::span<const WeighedBasin> candidates,
                                   const SampleSet& samples, const TransportMixture* proposal,
                                   const BoundModel& model,
                                   std::span<const double> periodic_centres);

/// Divides the chains into `share_count` equal shares, and moves one share to each of `basins`, on
/// every level.
void move_chains_to_basins(ChainStorage& storage, std::span<const WeighedBasin> basins,
                           int share_count);

}  // namespace hastings
