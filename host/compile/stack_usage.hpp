// Reads the sizes of a model's stack frames from the output of -fstack-usage.
#pragma once

#include <cstddef>
#include <string>

namespace hastings {

struct StackUsage {
  /// `report` has a line "location<TAB>bytes<TAB>qualifiers" for each function.
  explicit StackUsage(const std::string& report);

  /// Returns true unless the frames fit on any thread's own stack.
  [[nodiscard]] bool needs_large_stack() const;

  std::size_t max_frame_bytes = 0;
  std::size_t total_bytes = 0;
  bool is_unbounded = false;  ///< Whether a function has a variable-length array.
};

}  // namespace hastings
