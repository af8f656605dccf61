// Tests that a model's `propose` has the symmetry or the density that the model declares.
#pragma once

#include "host/model/inspection.hpp"

namespace hastings {

/// Throws ModelError if the proposal violates detailed balance. The test is deterministic, and
/// rejects a correct proposal with a probability below 1e-6. `unconstrained` has the layout that
/// `discover_layout` returned.
void check_user_proposal(const BoundModel& unconstrained);

}  // namespace hastings
