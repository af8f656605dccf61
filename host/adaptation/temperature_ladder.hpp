// Chooses the inverse temperatures of a tempered run.
#pragma once

#include "host/state/chain_set.hpp"

namespace hastings {

/// Returns 0, followed by a geometric sequence that ends at 1.
std::vector<double> make_initial_betas();

struct LadderUpdate {
  std::vector<double> betas;
  std::vector<int> source_levels;  ///< For each new level, the old level whose chains it takes.
};

/// Spaces the levels so that all swaps have the same rejection rate (Syed et al., 2022). With
/// `may_resize`, it also chooses their number for a swap rate of 0.6.
LadderUpdate optimize_ladder(const ChainSet& chains, bool may_resize);

}  // namespace hastings
