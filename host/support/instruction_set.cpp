#include "host/support/instruction_set.hpp"

#include <algorithm>
#include <cstdlib>
#include <format>
#include <hastings/error.hpp>
#include <vector>

#include "host/support/format.hpp"

namespace hastings {
namespace {

/// Returns the supported sets from the narrowest to the widest.
const std::vector<InstructionSet>& get_supported_sets() {
  static const std::vector<InstructionSet> supported = [] {
#ifdef __x86_64__
    std::vector<InstructionSet> sets{{0, "baseline", "-mno-avx"}};
#else
    std::vector<InstructionSet> sets{{0, "baseline", ""}};
#endif
#ifdef HASTINGS_WITH_AVX
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
      sets.push_back({1, "avx2", "-mno-avx512f"});
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl")) {
      sets.push_back({2, "avx512", ""});
    }
#endif
    return sets;
  }();
  return supported;
}

}  // namespace

InstructionSet get_widest_instruction_set() { return get_supported_sets().back(); }

InstructionSet select_instruction_set() {
  const char* requested = std::getenv("HASTINGS_SIMD");
  if (requested == nullptr) return get_widest_instruction_set();
  const auto& sets = get_supported_sets();
  const auto found = std::ranges::find(sets, requested, &InstructionSet::name);
  if (found != sets.end()) return *found;
  throw InputError(std::format("HASTINGS_SIMD is {}, but this processor runs only {}", requested,
                               join(sets | std::views::transform(&InstructionSet::name), ", ")));
}

}  // namespace hastings
