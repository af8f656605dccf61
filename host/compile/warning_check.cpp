#include "host/compile/warning_check.hpp"

#include <algorithm>
#include <initializer_list>

namespace hastings {
namespace {

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.contains(part); });
}

/// Returns the advice for `warning`, or null if it shows no mistake.
const char* describe_mistake(const CompilerDiagnostic& warning) {
  const std::string& message = warning.message;
  const bool truncates = message.contains("-Wfloat-conversion") &&
                         !contains_any(message, {"to 'float'", "to 'double'"});
  if (!warning.library_file.empty()) {
    if (!truncates || !contains_any(warning.library_file, {"/stl_numeric.h", "/numeric"}))
      return nullptr;
    return "the initial value is an integer, so each partial result would be truncated. Write 0.0 "
           "for a sum of data, or real<decltype(m)>(0) for one of parameters";
  }
  const std::string line = warning.read_source_line();
  if (truncates && !contains_any(line, {"floor(", "ceil(", "round(", "trunc("})) {
    return "this would truncate a real value to an integer. For a sum, write "
           "`real<decltype(m)> sum = 0;`; to truncate, write int(x)";
  }
  if (message.contains("-Wcomma-subscript"))
    return "a[i, j] means a[j] in C++. Write X(i, j) for data, and a[i][j] for a local array";
  if (message.contains("-Wxor-used-as-pow")) return "^ is exclusive or in C++. Write pow(a, b)";
  if (message.contains("comparisons like"))
    return "a < x < b compares the result of a < x with b. Write a < x && x < b";
  if (message.contains("assignment used as truth value"))
    return "this condition is an assignment. Write == to compare";
  if (message.contains("left operand of comma operator"))
    return "the value before the comma is discarded. Separate terms with +";
  // These calls have an effect besides their result.
  const bool has_side_effect =
      message.contains("ignoring returned value of type") &&
      contains_any(line, {".uniform(", ".normal(", ".parameter(", "(m)", "(m,", " m,", " m)"});
  if (contains_any(message, {"-Wunused-result", "-Wunused-value"}) && !has_side_effect) {
    return "this value is computed but never used. Add a log density to the model with m += value "
           "or m.prior(value); to discard a value, cast it to void";
  }
  return nullptr;
}

}  // namespace

std::vector<CompilerDiagnostic> find_warned_mistakes(
    const std::vector<CompilerDiagnostic>& diagnostics) {
  std::vector<CompilerDiagnostic> errors;
  for (const CompilerDiagnostic& warning : diagnostics) {
    if (warning.file.empty()) continue;
    if (const char* advice = describe_mistake(warning))
      errors.push_back({warning.file, warning.line, advice});
  }
  return errors;
}

}  // namespace hastings
