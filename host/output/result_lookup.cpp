// Looks up a summary by quantity name.

#include <algorithm>
#include <format>
#include <hastings/error.hpp>
#include <hastings/result.hpp>

#include "host/support/format.hpp"
#include "host/support/text.hpp"

namespace hastings {
namespace output {
namespace {

/// Lists each vector as one index range, so that the length does not depend on vector sizes.
std::string list_variables(const std::vector<Variable>& variables) {
  std::vector<std::string> entries;
  for (const Variable& variable : variables) {
    if (variable.size == 0) continue;
    const std::string name = make_printable(variable.name);
    std::string entry = variable.is_vector ? name + "[0]" : name;
    if (variable.size > 1) entry += std::format(" to {}[{}]", name, variable.size - 1);
    entries.push_back(entry);
  }
  return join(entries, ", ");
}

}  // namespace
}  // namespace output

const Summary& Result::operator[](const std::string& name) const {
  const auto found = std::ranges::find(summaries, name, &Summary::name);
  if (found != summaries.end()) return *found;

  const std::string message = std::format("there is no summary of '{}'", make_printable(name));
  if (!error.empty()) throw InputError(message + ", because the fit failed: " + error);
  if (summaries.empty()) throw InputError(message + ", because this result has none");
  throw InputError(message + "; the names are " + output::list_variables(variables));
}

}  // namespace hastings
