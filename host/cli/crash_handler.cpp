#include "host/cli/crash_handler.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <format>
#include <string>
#include <utility>

#include "host/cli/exit_status.hpp"
#include "host/support/large_stack.hpp"
#include "host/support/signal_stack.hpp"

namespace hastings::cli {
namespace {

/// By signal number. They are formatted in advance, because a handler may not allocate.
std::array<std::string, NSIG> crash_messages;

void handle_crash(int signal_number) {
  static std::atomic_flag has_crashed;
  // The first thread to crash ends the process.
  while (has_crashed.test_and_set()) pause();
  const std::string& message = crash_messages[signal_number];
  [[maybe_unused]] const ssize_t written_count =
      write(STDERR_FILENO, message.data(), message.size());
  _exit(std::to_underlying(ExitStatus::invalid_input));
}

}  // namespace

void install_crash_handlers(const std::filesystem::path& model_file) {
  const auto install_handler = [&](int signal_number, const char* name, std::string_view cause) {
    crash_messages[signal_number] =
        std::format("error: the run of the model {} crashed with {}; the likely cause is {}\n",
                    model_file.string(), name, cause);
    struct sigaction action{};
    action.sa_handler = handle_crash;
    action.sa_flags = SA_ONSTACK;
    sigaction(signal_number, &action, nullptr);
  };
  const std::string memory_cause = std::format(
      "an index outside a local array, an invalid pointer, unbounded recursion, or local arrays "
      "of more than {} MiB",
      max_model_stack_bytes >> 20);
  const char* trap_cause =
      "undefined behaviour, such as a null pointer or an index outside an array";
  install_handler(SIGSEGV, "SIGSEGV", memory_cause);
  install_handler(SIGBUS, "SIGBUS", memory_cause);
  install_handler(SIGFPE, "SIGFPE", "an integer division or remainder by zero");
  install_handler(SIGILL, "SIGILL", trap_cause);
  install_handler(SIGTRAP, "SIGTRAP", trap_cause);
  install_handler(SIGABRT, "SIGABRT",
                  "a failed assertion, an uncaught exception, or a write outside an array");
  enable_signal_stacks();
  ensure_signal_stack();
}

}  // namespace hastings::cli
