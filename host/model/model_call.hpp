// The wrapper of every call into a model's code.
#pragma once

#include <functional>
#include <hastings/kernels/cpu/host_code.hpp>

#include "host/support/large_stack.hpp"
#include "host/support/signal_stack.hpp"

namespace hastings {

/// Calls `body`, which evaluates `code`, on a stack that is large enough for the model.
template <class Body>
void call_model(const kernels::HostCode& code, const Body& body) {
  ensure_signal_stack();
  if (code.needs_large_stack) {
    run_on_large_stack(std::cref(body));
  } else {
    body();
  }
}

}  // namespace hastings
