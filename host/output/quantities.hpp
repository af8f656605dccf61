// The column names of a run's draws.
#pragma once

#include <hastings/result.hpp>
#include <string>
#include <vector>

#include "host/support/names.hpp"

namespace hastings::output {

/// Returns `mu`, `theta[0]`, ... from `result.variables`, because `result.summaries` may be empty.
inline std::vector<std::string> get_quantity_names(const Result& result) {
  std::vector<std::string> names;
  for (const Variable& variable : result.variables) {
    for (std::size_t i = 0; i < variable.size; ++i) names.push_back(get_element_name(variable, i));
  }
  return names;
}

}  // namespace hastings::output
