// Predicates on the summary of one quantity.
#pragma once

#include <cmath>
#include <hastings/result.hpp>

namespace hastings {

/// Returns true if the quantity's tails are too heavy for its mean to have a Monte Carlo error.
inline bool is_heavy_tailed(const Summary& summary) {
  return std::isnan(summary.mcse_mean) && !std::isnan(summary.ess) && summary.sd != 0;
}

}  // namespace hastings
