// A set of points with their log densities.
#pragma once

#include <span>
#include <vector>

namespace hastings {

struct SampleSet {
  [[nodiscard]] std::span<const double> get_coordinate(int coordinate) const {
    return std::span(values).subspan(static_cast<std::size_t>(coordinate) * count, count);
  }

  int count = 0;
  int dimension = 0;
  std::vector<double> values;  ///< Indexed [coordinate][point].
  std::vector<double> log_densities{};
};

}  // namespace hastings
