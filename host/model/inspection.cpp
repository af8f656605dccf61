#include "host/model/inspection.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "host/model/point_inspector.hpp"
#include "host/support/format.hpp"

namespace hastings {

InspectedPoint BoundModel::inspect_point(std::vector<double> coordinates,
                                         std::span<const double> initial_values) const {
  InspectedPoint point{
      std::move(coordinates), std::vector<double>(layout.accumulator_count, undefined), {}, {}};
  PointInspector inspector(code, layout, data.get_data(), data.get_views<double>(), point,
                           initial_values);
  try {
    point.density = inspector.evaluate_density();
  } catch (const InspectionError& error) {
    point.error_message = error.message;
    point.density = {undefined, undefined};
  }
  return point;
}

std::string BoundModel::format_point(const InspectedPoint& point) const {
  constexpr int max_printed_count = 12;
  std::vector<std::string> parts;
  for (int q = 0; q < std::min(layout.parameter_count, max_printed_count); ++q) {
    // An error aborts the evaluation, which leaves the later parameters unset.
    if (std::isnan(point.quantities[q]) && !point.error_message.empty()) continue;
    parts.push_back(std::format("{} = {:.10g}", layout.get_quantity_name(q), point.quantities[q]));
  }
  return std::format("{}{}", join(parts, ", "),
                     layout.parameter_count > max_printed_count ? ", ..." : "");
}

}  // namespace hastings
