// Validates the options and resolves their defaults.
#pragma once

#include "host/state/run_config.hpp"

namespace hastings {

/// Checks the options that do not depend on the model. Throws InputError.
void check_options(const Options& options);

/// Throws InputError if the options do not suit the method, or the method does not suit the model.
Method choose_method(const Options& options, bool model_has_proposal);

/// `options` must have its seed and back end resolved. `data` is null for groups.
/// `stored_counts` is set if the run is resumed.
RunConfig make_run_config(const Options& options, Method method, const Layout& layout,
                          const BoundData* data, double evaluation_cost,
                          const std::optional<StoredChainCounts>& stored_counts);

/// Returns a result with the settings and the variables, but no statistics.
Result make_empty_result(const RunConfig& config, const Layout& layout);

}  // namespace hastings
