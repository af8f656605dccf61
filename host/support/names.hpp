// The names of settings and quantities on the command line and in results.
#pragma once

#include <array>
#include <hastings/options.hpp>
#include <string>
#include <string_view>

namespace hastings {

// Each array is indexed by the value of its enumeration.
inline constexpr std::array<std::string_view, 3> backend_names{"auto", "cuda", "cpu"};
inline constexpr std::array<std::string_view, 2> precision_names{"f64", "f32"};

inline std::string_view get_name(Backend backend) {
  return backend_names[static_cast<int>(backend)];
}
inline std::string_view get_name(Precision precision) {
  return precision_names[static_cast<int>(precision)];
}

/// Returns a name such as `mu` for a scalar, or `theta[0]` for an element of a vector.
inline std::string get_element_name(const Variable& variable, std::size_t index) {
  return variable.is_vector ? variable.name + "[" + std::to_string(index) + "]" : variable.name;
}

}  // namespace hastings
