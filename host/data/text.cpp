#include "host/data/text.hpp"

#include <algorithm>
#include <format>

namespace hastings::data_files {

std::string_view trim_whitespace(std::string_view text) {
  // Fast path: nearly every cell starts and ends with a visible ASCII character.
  const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
  if (text.empty() || (is_visible(text.front()) && is_visible(text.back()))) return text;

  for (std::size_t previous_size = 0; previous_size != text.size();) {
    previous_size = text.size();
    for (const std::string_view whitespace : {std::string_view(" "), {"\t"}, no_break_space}) {
      if (text.starts_with(whitespace)) text.remove_prefix(whitespace.size());
      if (text.ends_with(whitespace)) text.remove_suffix(whitespace.size());
    }
  }
  return text;
}

bool equals_ignoring_case(std::string_view left, std::string_view right) {
  const auto to_lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(left, right, {}, to_lower, to_lower);
}

std::string quote_text(std::string_view text) {
  constexpr std::size_t max_length = 60;
  return std::format("{:?}{}", text.substr(0, max_length), text.size() > max_length ? "..." : "");
}

}  // namespace hastings::data_files
