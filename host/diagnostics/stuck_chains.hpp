// If a chain's holding time in some region is a large fraction of the run, the run is too short to
// sample that region in proportion to its mass.
#pragma once

#include <optional>

#include "host/diagnostics/estimates.hpp"

namespace hastings {

struct StuckChains {
  int count = 0;
  int worst_chain = 0;
  double max_holding_time = 0;
};

/// Returns nothing if too few chains were stuck to matter, or if they are ordinary members of the
/// posterior that barely affect the estimates. `result` must have its summaries and acceptance
/// rate.
std::optional<StuckChains> find_stuck_chains(const DiagnosticInputs& inputs, const Result& result);

}  // namespace hastings
