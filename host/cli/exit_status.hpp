// The exit statuses of the command. The README and `--help` list the same values.
#pragma once

#include <cstdint>

namespace hastings::cli {

enum class ExitStatus : std::uint8_t {
  success = 0,
  failure = 1,
  invalid_input = 2,
  not_converged = 3,
  interrupted = 130
};

}  // namespace hastings::cli
