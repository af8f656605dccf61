#include "host/model/point_inspector.hpp"

#include <cmath>
#include <format>
#include <hastings/error.hpp>
#include <hastings/math/domains.hpp>

#include "host/support/format.hpp"

namespace hastings {
namespace {

/// Returns the unconstrained coordinate that the domain maps to `value`, or a non-finite number if
/// `value` is outside the domain.
double unconstrain(DomainKind kind, double lower, double upper, double value) {
  switch (kind) {
    case DomainKind::above:
      return std::log(value - lower);
    case DomainKind::below:
      return std::log(upper - value);
    case DomainKind::between:
      return math::unconstrain_from_interval(lower, upper, value);
    case DomainKind::integer:
      if (value != std::floor(value)) return undefined;
      return std::log(value + 0.5 - lower) - std::log(upper + 0.5 - value);
    case DomainKind::periodic:
      return value >= lower && value <= upper ? 2 * pi * (value - lower) / (upper - lower)
                                              : undefined;
    default:
      return value;
  }
}

}  // namespace

PointInspector::PointInspector(const kernels::HostCode& code, const Layout& layout,
                               const Data& data, std::span<const kernels::DataView<double>> views,
                               InspectedPoint& point, std::span<const double> initial_values)
    : HostInspector(code, data, layout.data_names),
      layout_(layout),
      views_(views),
      point_(point),
      initial_values_(initial_values),
      scratch_(layout.parameter_count) {
  x = point.coordinates.data();
  values = scratch_.data();
  is_constrained_space = layout.is_constrained_space;
}

kernels::DataView<double> PointInspector::bind_data(const char* name, bool is_scalar) {
  const auto& view = views_[find_binding(name, kernels::Name(name).get_data_key()).first_index];
  return is_scalar && view.size != 1 ? make_data_view(data_, name, true) : view;
}

kernels::VariableBinding PointInspector::bind_parameter(const char* name,
                                                        const Declaration& declaration) {
  const kernels::VariableBinding binding = find_binding(name, kernels::Name(name).hash);
  if (binding.size != declaration.size) {
    throw InspectionError{std::format(
        "parameter {} has {} elements at this point, but had {} at the first evaluation", name,
        declaration.size, binding.size)};
  }
  if (declaration.kind == DomainKind::periodic)
    point_.periodic_intervals[binding.key] = {declaration.lower, declaration.upper};
  if (!initial_values_.empty()) set_initial_values(binding, declaration);
  return binding;
}

kernels::VariableBinding PointInspector::bind_report(const char* name, int /*i*/,
                                                     bool /*is_vector*/) {
  return find_binding(name, kernels::Name(name).hash);
}

kernels::VariableBinding PointInspector::find_binding(const char* name, u64 key) const {
  const kernels::VariableBinding binding = layout_.get_binding_table().find(key);
  if (binding.key == key) return binding;
  throw InspectionError{std::format(
      "the model uses the name {} only under some conditions; use it outside every branch", name)};
}

void PointInspector::set_initial_values(const kernels::VariableBinding& binding,
                                        const Declaration& declaration) {
  const DomainKind kind = declaration.kind;
  const bool is_ordered = kind == DomainKind::ordered || kind == DomainKind::positive_ordered;
  double previous = 0;
  double remainder = 1;
  for (int i = 0; i < binding.size; ++i) {
    const double value = initial_values_[binding.first_quantity + i];
    const int remaining_count = binding.size - 1 - i;
    if (std::isnan(value)) {
      previous = remainder = undefined;
      continue;
    }
    double y = unconstrain(kind, declaration.lower, declaration.upper, value);
    if (is_ordered && (i > 0 || kind == DomainKind::positive_ordered))
      y = std::log(value - previous);
    if (kind == DomainKind::simplex) {
      constexpr double sum_tolerance = 1e-6;
      y = remaining_count > 0
              ? unconstrain(DomainKind::between, 0, remainder, value) + std::log(remaining_count)
              : (std::abs(remainder - value) < sum_tolerance ? 0 : undefined);
    }
    if (!std::isfinite(y)) {
      throw InputError(std::format(
          "the start {} = {} lies outside the parameter's domain; choose a value strictly "
          "inside, and start every parameter or element that its bounds depend on",
          layout_.get_quantity_name(binding.first_quantity + i), format_number(value)));
    }
    if (kind != DomainKind::simplex || remaining_count > 0) x[binding.first_index + i] = y;
    previous = value;
    remainder -= value;
  }
}

}  // namespace hastings
