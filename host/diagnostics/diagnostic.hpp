// Stores diagnostics in a result.
#pragma once

#include <hastings/result.hpp>
#include <vector>

namespace hastings {

/// Replaces `result.diagnostics`, with the failures first and otherwise in the given order, and
/// derives `result.warnings` and `result.converged` from them.
void set_diagnostics(Result& result, std::vector<Diagnostic> diagnostics);

}  // namespace hastings
