#include "host/adaptation/periodic_coordinates.hpp"

#include <algorithm>

namespace hastings {
namespace {

/// Returns the angle opposite the middle of the widest gap between `values`.
double find_periodic_centre(std::span<const double> values) {
  constexpr std::size_t max_count = 4096;
  std::vector angles(std::from_range, values.first(std::min(values.size(), max_count)));
  for (double& angle : angles) angle = std::remainder(angle, 2 * pi);
  std::ranges::sort(angles);
  double centre = undefined;
  double widest_gap = -1;
  double previous = angles.back() - 2 * pi;
  for (const double angle : angles) {
    if (angle - previous > widest_gap) {
      widest_gap = angle - previous;
      centre = angle - widest_gap / 2 + pi;
    }
    previous = angle;
  }
  return centre;
}

}  // namespace

void wrap_angles(std::span<double> angles, double centre) {
  for (double& angle : angles) angle = centre + std::remainder(angle - centre, 2 * pi);
}

std::vector<double> centre_periodic_coordinates(ChainStorage& storage, const Layout& layout) {
  std::vector<double> centres;
  for (const LayoutEntry& entry : layout.entries) {
    if (entry.kind != DomainKind::periodic || layout.is_constrained_space) continue;
    centres.resize(layout.dimension, undefined);
    for (int i = entry.binding.first_index; i < entry.binding.first_index + entry.binding.size;
         ++i) {
      centres[i] = find_periodic_centre(storage.get_coordinate(storage.get_posterior_level(), i));
      for (int level = 0; level < storage.level_count; ++level)
        wrap_angles(storage.get_coordinate(level, i), centres[i]);
    }
  }
  return centres;
}

void limit_periodic_scales(std::span<double> factor, std::span<const double> periodic_centres) {
  for (std::size_t i = 0; i < periodic_centres.size(); ++i) {
    if (std::isnan(periodic_centres[i])) continue;
    const std::size_t row_length = factor.size() / periodic_centres.size();
    double& diagonal = factor[i * row_length + std::min(i, row_length - 1)];
    diagonal = std::min(diagonal, 2 * pi);
  }
}

}  // namespace hastings
