#include "host/model/source_location.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <mutex>
#include <span>
#include <sstream>
#include <vector>

#include "host/support/process.hpp"

namespace hastings {
namespace {

/// Returns the first "file:line" of addr2line's `output` that is not in a library's header.
std::string select_user_location(const std::string& output) {
  constexpr std::array ignored_texts{
      "/hastings/math/", "/hastings/kernels/", "/include/c++/", ":?", "??:", "addr2line:"};
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (std::ranges::none_of(ignored_texts, [&](const char* text) { return line.contains(text); }))
      return line.substr(0, line.find(" (discriminator")) + ": ";
  }
  return {};
}

}  // namespace

std::string find_model_location(const kernels::InspectionFunctions& functions) {
  Dl_info library{};
  if (!functions.has_line_table ||
      dladdr(reinterpret_cast<void*>(functions.inspect_density), &library) == 0) {
    return {};
  }
  std::vector<std::string> command{"addr2line", "--inlines", "-e", library.dli_fname};
  const std::size_t option_count = command.size();
  std::array<void*, 32> frames{};
  for (void* address : std::span(frames).first(backtrace(frames.data(), frames.size()))) {
    Dl_info frame{};
    if (dladdr(address, &frame) == 0 || frame.dli_fbase != library.dli_fbase) continue;
    // A return address is one byte past the call.
    command.push_back(std::format(
        "{:#x}", static_cast<char*>(address) - static_cast<char*>(library.dli_fbase) - 1));
  }
  if (command.size() == option_count || find_program(command.front()).empty()) return {};

  // Under --by, many groups may fail on the same line.
  static std::mutex mutex;
  static std::map<std::vector<std::string>, std::string> locations;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = locations.try_emplace(command);
  if (is_new) entry->second = select_user_location(run_program(command).output);
  return entry->second;
}

}  // namespace hastings
