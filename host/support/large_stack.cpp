#include "host/support/large_stack.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <exception>
#include <utility>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#define HASTINGS_WITH_ADDRESS_SANITIZER(...) __VA_ARGS__
#else
#define HASTINGS_WITH_ADDRESS_SANITIZER(...)
#endif

namespace hastings {
namespace {

class LargeStack {
 public:
  LargeStack()
      : memory_(mmap(nullptr, total_bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)) {
    if (memory_ != MAP_FAILED) mprotect(memory_, guard_bytes, PROT_NONE);
  }
  LargeStack(const LargeStack&) = delete;
  LargeStack& operator=(const LargeStack&) = delete;
  ~LargeStack() {
    if (memory_ != MAP_FAILED) munmap(memory_, total_bytes);
  }

  static LargeStack& get_thread_instance() {
    thread_local LargeStack stack;
    return stack;
  }

  void run_body(const std::function<void()>& body) {
    if (memory_ == MAP_FAILED || body_ != nullptr) {
      body();
      return;
    }
    body_ = &body;
    ucontext_t caller;
    ucontext_t callee;
    getcontext(&callee);
    callee.uc_stack = {.ss_sp = memory_, .ss_flags = 0, .ss_size = total_bytes};
    callee.uc_link = &caller;
    makecontext(&callee, call_body, 0);
    HASTINGS_WITH_ADDRESS_SANITIZER(void* fake_stack = nullptr; __sanitizer_start_switch_fiber(
                                        &fake_stack, memory_, total_bytes);)
    swapcontext(&caller, &callee);
    HASTINGS_WITH_ADDRESS_SANITIZER(__sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);)
    body_ = nullptr;
    if (exception_) std::rethrow_exception(std::exchange(exception_, nullptr));
  }

 private:
  static constexpr std::size_t guard_bytes = std::size_t{1} << 20;
  /// Leaves 63 MiB for the frames of the library and of the model's callees.
  static constexpr std::size_t total_bytes = max_model_stack_bytes + 64 * guard_bytes;

  /// An exception cannot unwind past the first frame of a stack.
  static void call_body() {
    HASTINGS_WITH_ADDRESS_SANITIZER(
        const void* caller_stack = nullptr; std::size_t caller_bytes = 0;
        __sanitizer_finish_switch_fiber(nullptr, &caller_stack, &caller_bytes);)
    LargeStack& stack = get_thread_instance();
    try {
      (*stack.body_)();
    } catch (...) {
      stack.exception_ = std::current_exception();
    }
    HASTINGS_WITH_ADDRESS_SANITIZER(
        __sanitizer_start_switch_fiber(nullptr, caller_stack, caller_bytes);)
  }

  void* memory_;
  const std::function<void()>* body_ = nullptr;  ///< Null unless the stack is in use.
  std::exception_ptr exception_;
};

}  // namespace

void run_on_large_stack(const std::function<void()>& body) {
  LargeStack::get_thread_instance().run_body(body);
}

}  // namespace hastings
