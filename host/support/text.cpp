#include "host/support/text.hpp"

#include <array>
#include <bit>
#include <format>
#include <iterator>
#include <optional>

namespace hastings {
namespace {

struct DecodedCharacter {
  char32_t code_point = 0;
  std::size_t byte_count = 1;
};

bool is_continuation_byte(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// Returns nullopt for invalid UTF-8, including overlong encodings and surrogates, which parsers of
/// the output files reject.
std::optional<DecodedCharacter> decode_first_character(std::string_view text) {
  const auto lead_byte = static_cast<unsigned char>(text.front());
  const auto byte_count = static_cast<std::size_t>(std::countl_one(lead_byte));
  if (byte_count == 0) return DecodedCharacter{lead_byte, 1};
  if (byte_count == 1 || byte_count > 4 || byte_count > text.size()) return std::nullopt;

  char32_t code_point = lead_byte & (0x7FU >> byte_count);
  for (const char byte : text.substr(1, byte_count - 1)) {
    if (!is_continuation_byte(byte)) return std::nullopt;
    code_point = code_point << 6 | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array<char32_t, 3> min_code_points{0x80, 0x800, 0x10000};
  constexpr char32_t max_code_point = 0x10FFFF;
  const bool is_surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
  if (code_point < min_code_points[byte_count - 2] || code_point > max_code_point || is_surrogate)
    return std::nullopt;
  return DecodedCharacter{code_point, byte_count};
}

bool is_control_or_bidi(char32_t code_point) {
  const bool is_control = code_point < 0x20 || (code_point >= 0x7F && code_point <= 0x9F);
  const bool is_bidi_control = (code_point >= 0x202A && code_point <= 0x202E) ||
                               (code_point >= 0x2066 && code_point <= 0x2069);
  return is_control || is_bidi_control;
}

std::string escape_bytes(std::string_view text, bool (*needs_escape)(char32_t)) {
  std::string escaped;
  while (!text.empty()) {
    const auto character = decode_first_character(text);
    const bool is_literal = character && !needs_escape(character->code_point);
    if (is_literal) {
      escaped += text.substr(0, character->byte_count);
    } else {
      std::format_to(std::back_inserter(escaped), "\\x{:02x}", static_cast<unsigned char>(text[0]));
    }
    text.remove_prefix(is_literal ? character->byte_count : 1);
  }
  return escaped;
}

}  // namespace

std::string escape_invalid_utf8(std::string_view text) {
  return escape_bytes(text, [](char32_t) { return false; });
}

std::string make_printable(std::string_view text) { return escape_bytes(text, is_control_or_bidi); }

std::string_view get_first_characters(std::string_view text, std::size_t count) {
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (!is_continuation_byte(text[offset]) && count-- == 0) return text.substr(0, offset);
  }
  return text;
}

std::size_t get_display_width(std::string_view text) {
  // std::format knows which characters are wide, but exposes the width only through padding.
  const std::size_t field_width = 2 * text.size();
  const std::size_t padding = std::formatted_size("{:{}}", text, field_width) - text.size();
  return field_width - padding;
}

std::string format_with_commas(std::uint64_t count) {
  return count < 1000 ? std::to_string(count)
                      : std::format("{},{:03}", format_with_commas(count / 1000), count % 1000);
}

std::string format_count(std::uint64_t count, std::string_view noun) {
  return std::format("{} {}{}", format_with_commas(count), noun, count == 1 ? "" : "s");
}

}  // namespace hastings
