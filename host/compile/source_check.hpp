// Finds the mistakes that only a model's source text shows, because the compiler folds them away or
// sees nothing wrong.
#pragma once

#include <span>

#include "host/compile/compiler_log.hpp"

namespace hastings {

/// Returns an error for each variable of `files` that is assigned a log density and never read, and
/// for each inexact division of integer constants that is used as a real number.
std::vector<CompilerDiagnostic> find_source_mistakes(std::span<const std::string> files);

}  // namespace hastings
