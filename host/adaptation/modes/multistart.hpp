// The mode search: rounds of local optimisation, from starts that the known basins do not explain.
#pragma once

#include "host/adaptation/modes/search_internal.hpp"

namespace hastings::modes {

/// Sets `result` when it finishes. `context` and `result` must outlive the coroutine.
Evaluations find_basins(const RunContext& context, ChainStorage initial_points,
                        ModeSearchResult& result);

}  // namespace hastings::modes
