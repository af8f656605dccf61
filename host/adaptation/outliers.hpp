// Finds chains that differ from the rest: far lower in density, or in a separate mode.
#pragma once

#include <optional>

#include "host/state/chain_set.hpp"

namespace hastings {

/// Replaces the few chains whose log density is far below the rest, such as those in a negligible
/// mode, which would distort every fitted covariance. `storage` must have one level. Returns true
/// if it replaced any chain.
bool replace_outlier_chains(ChainStorage& storage);

struct ModeCandidate {
  int level;
  int chain;
};

/// Returns a chain on one of the coldest levels whose importance weight under that level's
/// transport mixture is far above the others'. That indicates a mode that the mixture does not
/// cover.
std::optional<ModeCandidate> find_mode_candidate(const ChainSet& chains);

}  // namespace hastings
