// Detects improper densities.
#pragma once

#include <optional>

#include "host/state/chain_storage.hpp"
#include "host/state/run_config.hpp"

namespace hastings {

/// Returns a coordinate in which over 2% of the chains have drifted close to overflow, if any.
std::optional<int> find_unbounded_coordinate(const ChainStorage& storage,
                                             const RunContext& context);

/// Returns a coordinate along which the prior mass does not decay from `point`, alone or together
/// with others.
std::optional<int> find_improper_prior(const BoundModel& unconstrained,
                                       const std::vector<double>& point);

}  // namespace hastings
