// Clones chains into superchains, and tests whether the clones have mixed.
#pragma once

#include "host/state/chain_set.hpp"

namespace hastings {

/// Replaces the storage by `chain_count` chains on copies of `levels`. The chains of superchain s
/// are copies of chain `sources[s]`.
void clone_chains(ChainSet& chains, std::span<const int> levels, std::span<const int> sources,
                  const SuperchainLayout& superchains, int chain_count);

/// Returns true if a coordinate or the log density still differs between superchains.
bool superchains_differ(const ChainSet& chains);

}  // namespace hastings
