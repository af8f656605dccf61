// Alternate signal stacks, on which a handler can run after a thread's own stack has overflowed.
#pragma once

namespace hastings {

/// Makes `ensure_signal_stack` take effect. A program that installs no handler does not call this.
void enable_signal_stacks();

/// Gives the calling thread a signal stack for the rest of its life, if they are enabled.
void ensure_signal_stack();

}  // namespace hastings
