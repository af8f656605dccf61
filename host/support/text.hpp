// Text utilities for output. Names and labels come from input files, so they may contain any bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace hastings {

/// Writes each byte that is not part of a UTF-8 character as `\xNN`. Unlike a replacement
/// character, the escape keeps different Latin-1 labels distinct.
std::string escape_invalid_utf8(std::string_view text);

/// Like `escape_invalid_utf8`, but also escapes control characters and bidirectional overrides.
std::string make_printable(std::string_view text);

/// Returns the first `count` code points of `text`, which must be valid UTF-8.
std::string_view get_first_characters(std::string_view text, std::size_t count);

/// Returns the width of printable `text` in terminal columns.
std::size_t get_display_width(std::string_view text);

/// Formats `count` with thousands separators: `4,096`.
std::string format_with_commas(std::uint64_t count);

/// Formats `count` and the singular or plural of `noun`: `1 chain`, `4,096 chains`.
std::string format_count(std::uint64_t count, std::string_view noun);

}  // namespace hastings
