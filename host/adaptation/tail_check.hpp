// Estimates whether the target has heavier tails than an independence proposal.
#pragma once

#include <optional>

#include "host/state/chain_set.hpp"

namespace hastings {

/// Returns `chain_count` chains that one step moves to independent draws from the posterior level's
/// proposal. Returns nothing unless that proposal relies on independence moves.
std::optional<ChainSet> make_tail_check_chains(const ChainSet& chains, int chain_count);

/// Returns the tail index of the importance weights of those chains after that step.
double estimate_weight_tail_index(const ChainSet& tail_check_chains);

}  // namespace hastings
