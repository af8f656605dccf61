// Detects a log density that floating point cannot represent where the chains are. All chains
// sample the same distorted density, so no comparison between them can reveal it.
#pragma once

#include <hastings/result.hpp>
#include <optional>

#include "host/state/chain_storage.hpp"
#include "host/state/run_config.hpp"

namespace hastings {

/// Returns true if the log density is so far below zero that rounding hides its smaller terms. The
/// parameters of those terms then drift as if the density were improper.
bool has_absorbed_terms(const ChainStorage& storage);

/// Returns a parameter whose prior, the first of several levels, has mass that floating point
/// cannot represent. The evidence would then be that of a truncated prior.
std::optional<std::string> find_prior_out_of_range(const RunContext& context,
                                                   const ChainStorage& storage);

/// Tests the chains of the posterior level, and returns a `rough_density`, `mass_at_bound` or
/// `nan_region` failure. `has_nan_rejections` makes the test for an edge longer. Throws ModelError
/// if the log density is +infinity next to real mass.
std::optional<Diagnostic> find_density_fault(const RunContext& context, const ChainStorage& storage,
                                             bool has_nan_rejections);

}  // namespace hastings
