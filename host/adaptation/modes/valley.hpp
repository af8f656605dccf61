// Two maxima are separate modes if the density has a valley on the line between them.
#pragma once

#include <algorithm>
#include <array>

namespace hastings::modes {

/// The line is evaluated at these fractions of its length.
inline constexpr std::array valley_fractions{0.01, 0.06, 0.2, 0.35, 0.5, 0.65, 0.8, 0.94, 0.99};

/// `lowest` is the lowest log density on the line, and the others are those at its ends.
constexpr bool is_valley(double lowest, double first_end, double second_end) {
  constexpr double min_depth = 1;
  return lowest < std::min(first_end, second_end) - min_depth;
}

}  // namespace hastings::modes
