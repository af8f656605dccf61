// The rank-normalised, folded split R-hat of Vehtari et al. (2021).
#pragma once

#include <cstddef>
#include <span>

namespace hastings {

/// Returns the larger split R-hat of the normal scores of `values` and of their distances from the
/// median. `values` is indexed [draw][chain]. Returns NaN if a chain has fewer than four draws, a
/// value is not finite, or all values are equal.
double compute_rank_rhat(std::span<const double> values, std::size_t chain_count);

}  // namespace hastings
