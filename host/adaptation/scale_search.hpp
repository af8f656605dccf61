// The first stage of adaptation, in which each chain of a random walk finds its own scale.
#pragma once

#include "host/state/chain_set.hpp"

namespace hastings {

/// Every level's proposal must be a `RandomWalk`.
void begin_scale_search(ChainSet& chains);

bool is_searching_scale(const Proposal& proposal);

/// If the level's proposal is still searching because no fit succeeded, fixes its scale at the
/// median of the chains' scales.
void end_scale_search(ChainSet& chains, int level);

}  // namespace hastings
