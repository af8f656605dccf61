#include "host/compile/stack_usage.hpp"

#include <algorithm>
#include <sstream>

namespace hastings {

StackUsage::StackUsage(const std::string& report) {
  std::istringstream lines(report);
  for (std::string line; std::getline(lines, line);) {
    std::size_t frame_bytes = 0;
    std::string qualifiers;
    std::istringstream(line.substr(line.rfind('\t', line.rfind('\t') - 1) + 1)) >> frame_bytes >>
        qualifiers;
    max_frame_bytes = std::max(max_frame_bytes, frame_bytes);
    total_bytes += frame_bytes;
    is_unbounded = is_unbounded || qualifiers == "dynamic";
  }
}

bool StackUsage::needs_large_stack() const {
  constexpr std::size_t max_own_stack_bytes = std::size_t{128} << 10;
  return is_unbounded || total_bytes > max_own_stack_bytes;
}

}  // namespace hastings
