// Makes the hottest level of a temperature ladder proper when the prior is not.
#pragma once

#include <span>

#include "host/adaptation/modes/basin.hpp"
#include "host/model/layout.hpp"

namespace hastings {

/// Returns the parameters of a `kernels::ReferenceDensity` that is wider than all the basins of
/// `search`.
std::vector<double> make_reference_density(const ModeSearchResult& search, const Layout& layout);

/// Moves the reference density from each chain's likelihood to its prior, as the kernels do.
void apply_reference_density(ChainStorage& storage, std::span<const double> reference);

}  // namespace hastings
