#include "host/support/signal_stack.hpp"

#include <atomic>
#include <csignal>
#include <cstddef>
#include <vector>

namespace hastings {
namespace {

std::atomic<bool> are_signal_stacks_enabled;

class SignalStack {
 public:
  SignalStack() {
    const stack_t stack{.ss_sp = memory_.data(), .ss_flags = 0, .ss_size = memory_.size()};
    sigaltstack(&stack, &previous_);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() { sigaltstack(&previous_, nullptr); }

 private:
  std::vector<std::byte> memory_ = std::vector<std::byte>(std::size_t{1} << 16);
  stack_t previous_{};
};

}  // namespace

void enable_signal_stacks() { are_signal_stacks_enabled = true; }

void ensure_signal_stack() {
  if (!are_signal_stacks_enabled.load(std::memory_order_relaxed)) return;
  thread_local const SignalStack stack;
}

}  // namespace hastings
