// Text formatting that std::format lacks.
#pragma once

#include <format>
#include <ranges>
#include <string>
#include <string_view>

namespace hastings {

/// Appends the shortest decimal that parses back to `value`. It has an exponent only below 1e-4 and
/// from 1e16, whereas std::format's "{}" writes 100000 as 1e+05. Numeric group labels, and so the
/// fingerprints of stored runs, depend on this format.
void append_number(std::string& text, double value);

/// Returns the text that `append_number` appends.
std::string format_number(double value);

/// Formats each of `elements` with "{}", and puts `separator` between them.
template <std::ranges::input_range Elements>
std::string join(Elements&& elements, std::string_view separator) {
  std::string text;
  for (bool is_first = true; const auto& element : elements) {
    if (!is_first) text += separator;
    is_first = false;
    std::format_to(std::back_inserter(text), "{}", element);
  }
  return text;
}

}  // namespace hastings
