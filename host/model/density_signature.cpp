#include "host/model/density_signature.hpp"

#include <array>
#include <cmath>
#include <ranges>

namespace hastings {
namespace {

struct Constraint {
  std::string_view name;
  std::string_view requirement;
  /// `first` is the first argument if the constraint `is_relative`.
  bool (*is_satisfied)(double value, double first);
  bool is_relative = false;
};

bool is_count(double value, double /*first*/) {
  return value >= 0 && std::isfinite(value) && value == std::floor(value);
}

/// An argument must satisfy every entry that has its constraint's name. "any" has none.
constexpr auto constraints = std::to_array<Constraint>({
    {"finite", "finite", [](double x, double) { return std::isfinite(x); }},
    {"positive", "positive and finite", [](double x, double) { return x > 0 && std::isfinite(x); }},
    {"nonnegative", "finite and not negative",
     [](double x, double) { return x >= 0 && std::isfinite(x); }},
    {"probability", "strictly between 0 and 1", [](double x, double) { return x > 0 && x < 1; }},
    {"binary", "0 or 1", [](double x, double) { return x == 0 || x == 1; }},
    {"count", "an integer that is not negative", is_count},
    {"trial_count", "an integer that is not negative", is_count},
    {"trial_count", "at least the number of successes", [](double x, double n) { return x >= n; },
     true},
    {"lower_bound", "at most the observation", [](double x, double y) { return x <= y; }, true},
    {"upper_bound", "at least the observation", [](double x, double y) { return x >= y; }, true},
});

}  // namespace

std::optional<ConstraintViolation> find_violation(
    std::string_view signature, const math::DensityArgument* arguments,
    const std::function<bool(const math::DensityArgument&)>& is_constant) {
  const std::size_t open = signature.find('(');
  const std::string_view declarations = signature.substr(open + 1, signature.size() - open - 2);
  for (const auto [index, characters] :
       declarations | std::views::split(std::string_view(", ")) | std::views::enumerate) {
    const std::string_view declaration(characters);
    const std::size_t space = declaration.find(' ');
    const math::DensityArgument& argument = arguments[index];
    for (const Constraint& constraint : constraints) {
      if (constraint.name != declaration.substr(0, space) ||
          constraint.is_satisfied(argument.value, arguments[0].value) || !is_constant(argument) ||
          (constraint.is_relative && !is_constant(arguments[0]))) {
        continue;
      }
      return ConstraintViolation{signature.substr(0, open), declaration.substr(space + 1),
                                 constraint.requirement, argument, constraint.is_relative};
    }
  }
  return std::nullopt;
}

}  // namespace hastings
