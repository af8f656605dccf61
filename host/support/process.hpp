// Runs subprocesses without a shell.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace hastings {

/// Searches PATH unless `name` contains a slash. Returns an empty path if no executable is found.
std::filesystem::path find_program(const std::string& name);

struct ProcessResult {
  int status = 0;      ///< The exit status, or 128 plus the terminating signal number.
  std::string output;  ///< Standard output and standard error, interleaved.
};

/// Runs `arguments` with LC_ALL=C, so that the output can be parsed, and waits for the exit. Throws
/// SystemError if the process cannot be started.
ProcessResult run_program(const std::vector<std::string>& arguments);

}  // namespace hastings
