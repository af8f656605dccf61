// Checks that all processes were given the same run. Every function is a collective operation, and
// throws the same InputError on every rank.
#pragma once

#include <hastings/options.hpp>
#include <string>
#include <string_view>

#include "host/support/process_group.hpp"

namespace hastings {

/// Throws unless `value` is equal on all ranks. `subject` names it in the message.
void check_same_on_all_ranks(const ProcessGroup& processes, std::string_view subject,
                             std::string value);

/// Compares `column` and the options that affect the result or the output files.
void check_ranks_have_same_options(const ProcessGroup& processes, Options options,
                                   std::string_view column);

/// Compares the back end and the instruction set, which determine rounding.
void check_ranks_have_same_device(const ProcessGroup& processes, bool is_on_gpu);

}  // namespace hastings
