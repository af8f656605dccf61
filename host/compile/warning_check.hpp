// Rejects a model whose compiler warnings show a mistake. They are not compiled with -Werror,
// because an error would only select a slower `kernels::Path`.
#pragma once

#include <array>

#include "host/compile/compiler_log.hpp"

namespace hastings {

/// The flags that enable those warnings. std::accumulate truncates in a system header.
inline constexpr std::array mistake_warning_flags{"-Wfloat-conversion", "-Wparentheses",
                                                  "-Wunused-value", "-Wsystem-headers"};

/// Returns an error, with advice, for each of `diagnostics` that shows a mistake.
std::vector<CompilerDiagnostic> find_warned_mistakes(
    const std::vector<CompilerDiagnostic>& diagnostics);

}  // namespace hastings
