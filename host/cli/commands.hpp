// Runs the subcommands through the public library API.
#pragma once

#include <hastings/communicator.hpp>
#include <memory>
#include <string>

#include "host/cli/exit_status.hpp"

namespace hastings::cli {

struct CommandResult {
  ExitStatus status = ExitStatus::success;
  std::string error_message;  ///< Empty unless the command threw an exception.
};

CommandResult run_command(int argc, char** argv,
                          const std::shared_ptr<Communicator>& communicator = {});

/// Logs `result.error_message` unless it is empty, and returns the exit status for `main`.
int report_exit_status(const CommandResult& result);

}  // namespace hastings::cli
