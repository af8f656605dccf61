#include "host/support/format.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace hastings {

void append_number(std::string& text, double value) {
  const double magnitude = std::abs(value);
  const bool needs_exponent = magnitude != 0 && (magnitude < 1e-4 || magnitude >= 1e16);
  const auto format = needs_exponent ? std::chars_format::scientific : std::chars_format::fixed;
  std::array<char, 32> buffer{};
  text.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, format).ptr);
}

std::string format_number(double value) {
  std::string text;
  append_number(text, value);
  return text;
}

}  // namespace hastings
