// The convergence checks. docs/diagnostics.md describes each one.
#pragma once

#include "host/adaptation/warmup.hpp"
#include "host/diagnostics/estimates.hpp"

namespace hastings {

/// Sets the `diagnostics`, `warnings` and `converged` of `result`, whose summaries must be those of
/// `inputs`. If the density is improper or the chains never moved, it also sets the error estimates
/// to NaN. `is_stopped_early` affects only the advice in the messages.
void check_convergence(const DiagnosticInputs& inputs, const WarmupFindings& findings,
                       bool is_stopped_early, Result& result);

/// Returns true if more steps would not remove a failure with `code`.
bool is_permanent_failure(DiagnosticCode code);

/// Returns the minimum number of sampling steps of a run that stops at a target ESS. It is larger
/// if the tail check failed, so that the holding-time and drift checks have enough power.
u64 get_min_sampling_steps(const WarmupFindings& findings);

}  // namespace hastings
