// The SIMD instruction set that the CPU back end and compiled models use.
#pragma once

#include <string_view>

namespace hastings {

struct InstructionSet {
  int index;  ///< 0 for the baseline, 1 for AVX2 and 2 for AVX-512.
  std::string_view name;
  /// The compiler flag that restricts -march=native to this set's width; empty if none is needed.
  std::string_view limit_flag;
};

/// Returns the widest set that this build and this processor both support.
InstructionSet get_widest_instruction_set();

/// Returns the set that HASTINGS_SIMD names, or else the widest. Throws InputError if the variable
/// names a set that is not supported.
InstructionSet select_instruction_set();

}  // namespace hastings
