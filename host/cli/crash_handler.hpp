// Turns a crash in a model into an error message and an exit status.
#pragma once

#include <filesystem>

namespace hastings::cli {

/// After this, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP and SIGABRT print an error that names
/// `model_file` and the likely cause, and exit with `ExitStatus::invalid_input`.
void install_crash_handlers(const std::filesystem::path& model_file);

}  // namespace hastings::cli
