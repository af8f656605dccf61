// Runs a function on a stack that is large enough for a model's local arrays.
#pragma once

#include <cstddef>
#include <functional>

namespace hastings {

/// The limit on a model's local variables, on each thread.
inline constexpr std::size_t max_model_stack_bytes = std::size_t{1} << 30;

/// Calls `body` on the calling thread, on a stack of more than `max_model_stack_bytes` that is
/// committed only as it is used, and rethrows its exception. If the address space cannot be
/// reserved, `body` runs on the thread's own stack.
void run_on_large_stack(const std::function<void()>& body);

}  // namespace hastings
