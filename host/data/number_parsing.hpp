// Parses and classifies the text of a cell.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "host/data/text.hpp"

namespace hastings::data_files {

enum class DecimalMark : char { point = '.', comma = ',' };

constexpr DecimalMark get_other_mark(DecimalMark mark) {
  return mark == DecimalMark::point ? DecimalMark::comma : DecimalMark::point;
}

/// Spreadsheets export with semicolons in locales whose decimal mark is a comma.
constexpr DecimalMark get_default_decimal_mark(char separator) {
  return separator == ';' ? DecimalMark::comma : DecimalMark::point;
}

/// Never returns NaN. Accepts thousands separators only where they cannot be a decimal mark: if
/// `mark` is a point, 1,234.5 and 1 234 are numbers, and 1,234 is not.
std::optional<double> parse_number(std::string_view cell, DecimalMark mark);

/// Returns 1234 for a `cell` of the form 1.234 or 1,234 whose mark is `thousands_mark`.
std::optional<double> parse_ambiguous_integer(std::string_view cell, DecimalMark thousands_mark);

/// Accepts true and false, ignoring case.
std::optional<bool> parse_boolean(std::string_view cell);

bool is_boolean(std::string_view cell);

/// Returns true if `cell` is a number or a boolean.
bool is_value(std::string_view cell);

/// Returns true if `cell` parses with either decimal mark.
bool is_number(std::string_view cell);

/// Returns true if `cell` is empty or a missing-value marker such as NA, ignoring case.
bool is_missing(std::string_view cell);

/// Returns true if `cell` is neither a number nor a missing value.
bool is_text(std::string_view cell);

/// Returns the error message, with a suggested fix, for a `cell` that `parse_number` rejected.
std::string describe_parse_error(std::string_view cell);

/// Counts the numbers that parse with only one of the two decimal marks.
class DecimalMarkCounts {
 public:
  DecimalMarkCounts() = default;
  explicit DecimalMarkCounts(const PackedStrings& cells);
  DecimalMarkCounts& operator+=(const DecimalMarkCounts& other);

  /// Returns `fallback` on a tie.
  [[nodiscard]] DecimalMark get_majority_or(DecimalMark fallback) const;
  /// Returns nothing unless exactly one of the marks occurs.
  [[nodiscard]] std::optional<DecimalMark> get_unanimous() const;
  [[nodiscard]] bool is_empty() const { return point_count_ + comma_count_ == 0; }
  /// Returns true if a cell such as 1.234 was found, or may follow the sampled cells.
  [[nodiscard]] bool may_have_ambiguous_cells() const { return may_have_ambiguous_cells_; }

 private:
  std::size_t point_count_ = 0;
  std::size_t comma_count_ = 0;
  bool may_have_ambiguous_cells_ = false;
};

}  // namespace hastings::data_files
