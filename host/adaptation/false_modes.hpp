// Finds chains that are far from the rest only because of rounding error in the model.
#pragma once

#include <vector>

#include "host/model/inspection.hpp"
#include "host/state/chain_storage.hpp"

namespace hastings {

/// Returns such chains of the posterior level, among the first 4,096.
std::vector<int> find_chains_in_false_modes(const ChainStorage& storage, const BoundModel& model);

/// Replaces them by other chains, and returns true if there were any.
bool replace_chains_in_false_modes(ChainStorage& storage, const BoundModel& model);

}  // namespace hastings
