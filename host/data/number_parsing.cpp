#include "host/data/number_parsing.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <format>

namespace hastings::data_files {
namespace {

constexpr std::string_view unicode_minus = "\xE2\x88\x92";
constexpr std::string_view narrow_no_break_space = "\xE2\x80\xAF";
constexpr std::size_t digits_per_group = 3;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string_view get_leading_digits(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
}

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Removes a leading sign from `text`, and returns it as -1 or 1.
double remove_sign(std::string_view& text) {
  if (remove_prefix(text, "-") || remove_prefix(text, unicode_minus)) return -1;
  remove_prefix(text, "+");
  return 1;
}

std::optional<double> parse_magnitude(std::string_view text) {
  double value = 0;
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  const auto result = std::from_chars(begin, end, value);
  if (result.ec != std::errc{} || result.ptr != end) return std::nullopt;
  if (std::isnan(value) || std::signbit(value)) return std::nullopt;
  return value;
}

/// Returns true if a thousands separator may follow `digits` at the start of a number.
bool is_first_group(std::string_view digits) {
  return !digits.empty() && digits.size() <= digits_per_group && digits.front() != '0';
}

/// The integer part of a number without its thousands separators, and the text after it.
struct UngroupedDigits {
  std::string digits;
  std::size_t separator_count = 0;
  std::string_view suffix;
};

UngroupedDigits remove_thousands_separators(std::string_view text, std::string_view separator) {
  const std::string_view first_group = get_leading_digits(text);
  UngroupedDigits ungrouped{std::string(first_group), 0, text.substr(first_group.size())};
  if (!is_first_group(first_group)) return ungrouped;
  for (std::string_view next = ungrouped.suffix;
       remove_prefix(next, separator) && get_leading_digits(next).size() == digits_per_group;
       ungrouped.suffix = next) {
    ungrouped.digits += next.substr(0, digits_per_group);
    next.remove_prefix(digits_per_group);
    ++ungrouped.separator_count;
  }
  return ungrouped;
}

/// Returns true if `mark` could be a decimal mark or a thousands separator in `magnitude`, as
/// in 1.234 and 1,234.
bool has_ambiguous_mark(std::string_view magnitude, std::string_view mark) {
  const std::string_view first_group = get_leading_digits(magnitude);
  magnitude.remove_prefix(first_group.size());
  return is_first_group(first_group) && remove_prefix(magnitude, mark) &&
         magnitude.size() == digits_per_group && std::ranges::all_of(magnitude, is_digit);
}

std::optional<double> parse_with_mark(std::string_view magnitude, DecimalMark mark) {
  if (mark == DecimalMark::point) return parse_magnitude(magnitude);
  if (magnitude.contains('.')) return std::nullopt;
  std::string with_point(magnitude);
  std::ranges::replace(with_point, ',', '.');
  return parse_magnitude(with_point);
}

std::optional<double> parse_with_thousands(std::string_view magnitude, DecimalMark mark) {
  const std::string_view other_mark = mark == DecimalMark::point ? "," : ".";
  if (get_leading_digits(magnitude).empty() || has_ambiguous_mark(magnitude, other_mark))
    return std::nullopt;
  for (const auto separator : {other_mark, {" "}, {"'"}, no_break_space, narrow_no_break_space}) {
    const UngroupedDigits ungrouped = remove_thousands_separators(magnitude, separator);
    if (ungrouped.separator_count > 0) {
      return parse_with_mark(ungrouped.digits + std::string(ungrouped.suffix), mark);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> parse_number(std::string_view cell, DecimalMark mark) {
  const double sign = remove_sign(cell);
  std::optional<double> magnitude = parse_with_mark(cell, mark);
  if (!magnitude) magnitude = parse_with_thousands(cell, mark);
  if (!magnitude) return std::nullopt;
  return sign * *magnitude;
}

std::optional<double> parse_ambiguous_integer(std::string_view cell, DecimalMark thousands_mark) {
  const std::string_view separator = thousands_mark == DecimalMark::point ? "." : ",";
  const double sign = remove_sign(cell);
  if (!has_ambiguous_mark(cell, separator)) return std::nullopt;
  return sign * std::stod(remove_thousands_separators(cell, separator).digits);
}

std::optional<bool> parse_boolean(std::string_view cell) {
  if (equals_ignoring_case(cell, "true")) return true;
  if (equals_ignoring_case(cell, "false")) return false;
  return std::nullopt;
}

bool is_boolean(std::string_view cell) { return parse_boolean(cell).has_value(); }

bool is_value(std::string_view cell) { return is_number(cell) || is_boolean(cell); }

bool is_number(std::string_view cell) {
  return parse_number(cell, DecimalMark::point) || parse_number(cell, DecimalMark::comma);
}

bool is_missing(std::string_view cell) {
  constexpr std::array markers{"", "NA", "N/A", "#N/A", "<NA>", "NaN", "-NaN", "null", "."};
  return std::ranges::any_of(
      markers, [&](const char* marker) { return equals_ignoring_case(cell, marker); });
}

bool is_text(std::string_view cell) { return !is_missing(cell) && !is_number(cell); }

std::string describe_parse_error(std::string_view cell) {
  if (is_missing(cell)) {
    return std::format("the value is missing{}; fill it in or remove the row",
                       cell.empty() ? "" : std::format(" ({})", cell));
  }
  if (parse_ambiguous_integer(cell, DecimalMark::point) ||
      parse_ambiguous_integer(cell, DecimalMark::comma)) {
    return std::format(
        "{} is ambiguous: its mark may be a thousands separator or a decimal mark; save the column "
        "without thousands separators or, if this is a decimal, add a digit, as in {}0",
        quote_text(cell), cell);
  }
  if (is_number(cell)) {
    return std::format(
        "{} is ambiguous, as other numbers have a different decimal mark; use one decimal mark and "
        "no thousands separators",
        quote_text(cell));
  }
  return std::format("{} is not a number; write a plain number such as -12.5 or 3e8, with no unit",
                     quote_text(cell));
}

DecimalMarkCounts::DecimalMarkCounts(const PackedStrings& cells) {
  if (!cells.contains('.') && !cells.contains(',')) return;
  // A larger sample would only slow down the parsing of a long column.
  constexpr std::size_t max_sample_count = 100;
  for (std::size_t i = 0; i < cells.size() && point_count_ + comma_count_ < max_sample_count; ++i) {
    std::string_view cell = cells[i];
    if (std::ranges::none_of(cell, [](char c) { return c == '.' || c == ','; })) {
      continue;
    }
    remove_sign(cell);
    if (has_ambiguous_mark(cell, ".") || has_ambiguous_mark(cell, ",")) {
      may_have_ambiguous_cells_ = true;
      continue;
    }
    if (parse_number(cell, DecimalMark::point)) ++point_count_;
    if (parse_number(cell, DecimalMark::comma)) ++comma_count_;
  }
  may_have_ambiguous_cells_ |= point_count_ + comma_count_ >= max_sample_count;
}

DecimalMarkCounts& DecimalMarkCounts::operator+=(const DecimalMarkCounts& other) {
  point_count_ += other.point_count_;
  comma_count_ += other.comma_count_;
  return *this;
}

DecimalMark DecimalMarkCounts::get_majority_or(DecimalMark fallback) const {
  if (point_count_ == comma_count_) return fallback;
  return point_count_ > comma_count_ ? DecimalMark::point : DecimalMark::comma;
}

std::optional<DecimalMark> DecimalMarkCounts::get_unanimous() const {
  if ((point_count_ > 0) == (comma_count_ > 0)) return std::nullopt;
  return point_count_ > 0 ? DecimalMark::point : DecimalMark::comma;
}

}  // namespace hastings::data_files
