#include "host/adaptation/roughness.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <ranges>

#include "host/statistics/statistics.hpp"

namespace hastings {

std::vector<double> interpolate_points(std::span<const double> from, std::span<const double> to,
                                       double fraction) {
  return {std::from_range,
          std::views::zip_transform([&](double a, double b) { return std::lerp(a, b, fraction); },
                                    from, to)};
}

double measure_roughness(const BoundModel& model, std::span<const double> point,
                         std::span<const double> scales) {
  constexpr double relative_step = 1e-4;
  constexpr double min_step_per_magnitude = 0x1p-49;
  constexpr int difference_count = 7;
  std::array<double, difference_count + 3> values{};
  for (int k = 0; k < std::ssize(values); ++k) {
    std::vector<double> x(std::from_range, point);
    for (int i = 0; i < std::ssize(x); ++i) {
      if (model.layout.get_coordinate_entry(i).variable.is_integer) continue;
      x[i] += k * std::max(relative_step * scales[i], min_step_per_magnitude * std::abs(x[i]));
    }
    values[k] = model.inspect_point(std::move(x)).get_log_density();
    if (!std::isfinite(values[k])) return 0;
  }
  // Third differences remove the smooth part. A jump affects three, so not their median.
  std::array<double, difference_count> differences{};
  for (int k = 0; k < difference_count; ++k)
    differences[k] = std::abs(values[k + 3] - values[k] - 3 * (values[k + 2] - values[k + 1]));
  constexpr double median_per_sd = 3;
  return select_quantile(differences, 0.5) / median_per_sd;
}

namespace {

bool has_cancellation(const BoundModel& model, const std::vector<double>& point,
                      std::span<const double> reference) {
  // The noise of a sum without cancellation is a few ulps of the result.
  constexpr double max_relative_noise = 1e-9;
  std::vector<double> scales(point.size());
  for (std::size_t i = 0; i < point.size(); ++i)
    scales[i] = 1e-6 * std::abs(point[i] - reference[i]);
  const double noise = measure_roughness(model, point, scales);
  return noise > max_roughness &&
         noise > max_relative_noise * std::abs(model.inspect_point(point).get_log_density());
}

}  // namespace

bool is_false_mode(const BoundModel& model, std::span<const double> point,
                   std::span<const double> reference) {
  // Each coordinate moves by a fraction of its offset, with the signs of one Walsh function.
  constexpr unsigned direction_count = 8;
  constexpr double fraction = 0.08;
  const auto overflows_along = [&](unsigned direction) {
    std::vector<double> x(std::from_range, point);
    for (unsigned i = 0; i < x.size(); ++i)
      x[i] += (std::popcount(direction & (i % 7 + 1)) % 2 == 0 ? fraction : -fraction) *
              (point[i] - reference[i]);
    return model.inspect_point(std::move(x)).get_log_density() == infinity;
  };
  return has_cancellation(model, {std::from_range, point}, reference) ||
         std::ranges::any_of(std::views::iota(0U, direction_count), overflows_along);
}

bool lies_beyond_cancellation(const BoundModel& model, std::span<const double> point,
                              std::span<const double> reference) {
  constexpr int position_count = 24;
  return is_false_mode(model, point, reference) ||
         std::ranges::any_of(std::views::iota(1, position_count), [&](double k) {
           return has_cancellation(model, interpolate_points(point, reference, k / position_count),
                                   reference);
         });
}

}  // namespace hastings
