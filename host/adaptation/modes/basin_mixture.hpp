// Fits the default proposal to a target with several basins.
#pragma once

#include <span>

#include "host/adaptation/fitting/fitting.hpp"
#include "host/adaptation/modes/basin.hpp"

namespace hastings {

/// Returns a mixture with at least one component for each of two or more `basins`, so that
/// independence moves can reach each one from any other.
TransportMixture fit_basin_mixture(std::span<const Basin> basins,
                                   const TrainValidationSplit& samples);

}  // namespace hastings
