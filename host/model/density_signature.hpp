// Checks the arguments of a distribution against the constraints in its signature.
#pragma once

#include <functional>
#include <hastings/math/checks.hpp>
#include <optional>
#include <string_view>

namespace hastings {

struct ConstraintViolation {
  std::string_view distribution;
  std::string_view argument_name;
  std::string_view requirement;  ///< Completes "must be".
  math::DensityArgument argument;
  /// Whether the requirement compares `argument` with the first argument.
  bool is_relative;
};

/// Returns the first of `arguments` that `is_constant` and that violates its constraint in
/// `signature`, which has the format of `math::check_density`.
std::optional<ConstraintViolation> find_violation(
    std::string_view signature, const math::DensityArgument* arguments,
    const std::function<bool(const math::DensityArgument&)>& is_constant);

}  // namespace hastings
