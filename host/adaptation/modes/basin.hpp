// What the search for modes finds. docs/modes.md describes the search.
#pragma once

#include <hastings/result.hpp>
#include <optional>
#include <vector>

#include "host/state/chain_storage.hpp"

namespace hastings {

/// A basin whose estimated mass is below this fraction of the largest is not sampled separately.
inline constexpr double min_basin_weight = 1e-5;

/// A Gaussian approximation of the target around one local maximum, in unconstrained coordinates.
struct Basin {
  void serialize(auto& archive) {
    archive("peak", peak);
    archive("centre", centre);
    archive("factor", factor);
  }

  std::vector<double> peak;  ///< The point of highest density.
  std::vector<double> centre;
  std::vector<double> factor;  ///< The Cholesky factor of the covariance, in column-major order.
};

/// A basin with an importance-sampling estimate of its mass.
struct WeighedBasin : Basin {
  void serialize(auto& archive) {
    Basin::serialize(archive);
    archive("log_mass", log_mass);
    archive("is_reliable", is_reliable);
    archive("draws", draws);
  }

  double log_mass = undefined;
  bool is_reliable = false;  ///< Whether at least three optimisations ended in it.
  ChainStorage draws;        ///< Points that are typical of the basin, with their densities.
};

struct ModeSearchResult {
  void serialize(auto& archive) {
    archive("start_count", start_count);
    archive("is_complete", is_complete);
    archive("max_log_density", max_log_density);
    archive("pole_coordinate", pole_coordinate);
    archive("seeded_basins", seeded_basins);
    archive("other_basins", other_basins);
  }

  u64 start_count = 0;  ///< The number of local optimisations; 0 if there was no search.
  /// False if the search ended while it was still finding basins with a significant mass.
  bool is_complete = true;
  double max_log_density = -infinity;  ///< At the highest peak, however little mass it has.
  /// The coordinate in which that peak is at a bound, as where a scale falls to 0.
  std::optional<int> pole_coordinate;
  /// The basins in which the chains start. If there is none, they keep their initial points.
  std::vector<WeighedBasin> seeded_basins;
  /// Significant basins that the chains may reach unaided, which warm-up verifies.
  std::vector<WeighedBasin> other_basins;
};

/// Starting points lie within this distance of 0 in each unbounded coordinate.
inline constexpr double mode_search_radius = 1e6;

}  // namespace hastings
