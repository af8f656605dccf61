// Concatenates many short chains into a few long ones, which R-hat and ESS estimators assume.
#pragma once

#include <cstddef>
#include <hastings/result.hpp>
#include <vector>

#include "host/output/stored_draws.hpp"

namespace hastings {

/// The fewest chains for which ArviZ computes R-hat.
inline constexpr std::size_t min_concatenated_chain_count = 2;

/// Returns how many chains the files have for the `source` draws of the run that gave `result`.
std::size_t choose_concatenated_chain_count(const StoredDraws& source, const Result& result);

/// Returns a view in which the chains of `source` are concatenated in order and then split into
/// `chain_count` chains of equal length. Fewer than `chain_count` trailing draws are dropped.
/// Returns `source` itself if it has at most `chain_count` chains, or at most four.
StoredDraws concatenate_chains(StoredDraws source, std::size_t chain_count);

/// Returns the values of a group's `result.draws`, with the source columns appended to each row.
/// All groups have one shape, so a group that did not converge is concatenated too. Its chains are
/// sorted by their mean of the quantity with the largest R-hat, which keeps a disagreement visible.
std::vector<double> arrange_for_concatenation(const Result& result);

}  // namespace hastings
