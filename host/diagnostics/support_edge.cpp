#include "host/diagnostics/support_edge.hpp"

#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>
#include <numbers>

#include "host/adaptation/roughness.hpp"
#include "host/support/types.hpp"

namespace hastings {
namespace {

int get_raised_exceptions(const BoundModel& model, const std::vector<double>& point) {
  std::feclearexcept(FE_ALL_EXCEPT);
  static_cast<void>(model.inspect_point(point));
  return std::fetestexcept(FE_OVERFLOW | FE_DIVBYZERO);
}

/// A difference that is about to round to 0 is two ulps and then one, so its logarithm jumps by
/// log 2.
bool has_last_ulp_jump(const BoundModel& model, const std::vector<double>& inside,
                       const std::vector<double>& edge) {
  constexpr int point_count = 64;
  constexpr double tolerance = 0.01;
  std::array<double, point_count> values{};
  for (int k = 0; k < point_count; ++k)
    values[k] = model.inspect_point(interpolate_points(inside, edge, 1.0 * k / point_count))
                    .get_log_density();
  for (int k = 0; k + 3 < point_count; ++k) {
    const double jump = 0.5 *
                        std::abs(values[k + 3] - values[k] - 3 * (values[k + 2] - values[k + 1])) /
                        std::numbers::ln2;
    if (jump > 0.9 && std::abs(jump - std::round(jump)) < tolerance) return true;
  }
  return false;
}

}  // namespace

bool is_inside_support(const InspectedPoint& point) {
  return std::isfinite(point.get_log_density()) || !point.error_message.empty();
}

SupportEdge find_support_edge(const BoundModel& model, const std::vector<double>& inside,
                              std::vector<double> outside) {
  constexpr int bisection_count = 30;
  std::vector<double> inner = inside;
  double log_density = infinity;
  for (int k = 0; k < bisection_count; ++k) {
    InspectedPoint point = model.inspect_point(interpolate_points(inner, outside, 0.5));
    if (is_inside_support(point)) log_density = std::fmin(log_density, point.get_log_density());
    (is_inside_support(point) ? inner : outside) = std::move(point.coordinates);
  }
  // The logarithm of an intended 0 also divides by zero, so that alone is no evidence.
  const int new_exceptions =
      get_raised_exceptions(model, outside) & ~get_raised_exceptions(model, inner);
  const bool is_artefact =
      (new_exceptions & FE_OVERFLOW) != 0 ||
      ((new_exceptions & FE_DIVBYZERO) != 0 && has_last_ulp_jump(model, inside, inner));
  return {model.inspect_point(std::move(outside)), log_density, is_artefact};
}

}  // namespace hastings
