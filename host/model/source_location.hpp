// Finds the line of a model that is being evaluated.
#pragma once

#include <hastings/kernels/cpu/host_code.hpp>
#include <string>

namespace hastings {

/// Returns "model.hpp:12: " for the innermost line of the user's files on the call stack. Returns
/// an empty string if `functions` has no line table or addr2line is not installed.
std::string find_model_location(const kernels::InspectionFunctions& functions);

}  // namespace hastings
