#include "host/data/column_parsing.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

#include "host/data/data_variable.hpp"
#include "host/data/number_parsing.hpp"

namespace hastings::data_files {
namespace {

/// The digit grouping that the unambiguous cells of a column show.
struct GroupingEvidence {
  bool has_short_integer = false;  ///< As in 987, which a fixed count of decimals cannot produce.
  bool has_trailing_zero = false;  ///< As in 12.500, which the shortest notation cannot produce.
  bool has_ungrouped_number = false;  ///< As in 1234.
  bool has_grouped_number = false;    ///< As in 1,234.5.
};

GroupingEvidence find_grouping_evidence(const TableColumn& column, DecimalMark mark) {
  constexpr double min_grouped_value = 1000;
  GroupingEvidence evidence;
  for (const auto [row, value] : std::views::enumerate(column.values)) {
    if (!std::isfinite(value)) continue;
    if (std::abs(value) >= min_grouped_value) {
      const bool is_grouped = column.cells[row].contains(static_cast<char>(get_other_mark(mark)));
      (is_grouped ? evidence.has_grouped_number : evidence.has_ungrouped_number) = true;
    } else if (column.cells[row].contains(static_cast<char>(mark))) {
      evidence.has_trailing_zero |= column.cells[row].ends_with('0');
    } else {
      evidence.has_short_integer |= value == std::trunc(value);
    }
  }
  return evidence;
}

/// Corrects the cells such as 1.234 and 1,234, which were parsed with `mark` as the decimal mark.
/// `file_mark` is the decimal mark that all unambiguous numbers of the file have, if there is one.
void resolve_ambiguous_cells(TableColumn& column, const DecimalMarkCounts& counts, DecimalMark mark,
                             std::optional<DecimalMark> file_mark, char separator) {
  const GroupingEvidence evidence = find_grouping_evidence(column, mark);
  if (evidence.has_ungrouped_number) return;
  const bool conflicts_with_separator = static_cast<char>(mark) == separator;
  const bool is_implied_by_file =
      counts.is_empty() && file_mark && !conflicts_with_separator &&
      (evidence.has_short_integer || mark == get_default_decimal_mark(separator));
  const bool has_thousands =
      counts.get_unanimous() == mark ? evidence.has_grouped_number : is_implied_by_file;
  // In 987, 1.234 only the values from 1000 upwards may have a mark. Another column or a comma
  // separator indicates decimals, unless no decimal format can have written this column.
  const bool is_undecided = counts.is_empty() && evidence.has_short_integer &&
                            (evidence.has_trailing_zero || (!file_mark && separator != ','));
  if (!has_thousands && !is_undecided) return;
  for (auto [row, value] : std::views::enumerate(column.values)) {
    if (is_undecided && parse_ambiguous_integer(column.cells[row], mark)) value = missing_value;
    if (has_thousands)
      value = parse_ambiguous_integer(column.cells[row], get_other_mark(mark)).value_or(value);
  }
}

/// A boolean beside a number other than 0 or 1 is a data entry error, and remains invalid.
void parse_booleans(TableColumn& column) {
  if (!std::ranges::all_of(column.values, [](double value) {
        return std::isnan(value) || value == 0 || value == 1;
      }))
    return;
  for (auto [row, value] : std::views::enumerate(column.values)) {
    if (!std::isnan(value)) continue;
    if (const std::optional<bool> boolean = parse_boolean(column.cells[row]))
      value = *boolean ? 1 : 0;
  }
}

}  // namespace

void parse_columns(std::span<TableColumn> columns, char separator) {
  std::vector<DecimalMarkCounts> column_counts;
  DecimalMarkCounts file_counts;
  for (const TableColumn& column : columns) file_counts += column_counts.emplace_back(column.cells);
  const std::optional<DecimalMark> file_mark = file_counts.get_unanimous();
  // A file with one column has no separator, so the default comma says nothing about its locale.
  const char observed_separator = columns.size() == 1 && separator == ',' ? '\n' : separator;

  for (auto&& [column, counts] : std::views::zip(columns, column_counts)) {
    const DecimalMark mark =
        counts.get_majority_or(file_mark.value_or(get_default_decimal_mark(separator)));
    column.values.reserve(column.cells.size());
    bool has_unparsed_cells = false;
    for (std::size_t row = 0; row < column.cells.size(); ++row) {
      const std::optional<double> value = parse_number(column.cells[row], mark);
      has_unparsed_cells |= !value;
      column.values.push_back(value.value_or(missing_value));
    }
    if (counts.may_have_ambiguous_cells() && (has_unparsed_cells || counts.is_empty())) {
      resolve_ambiguous_cells(column, counts, mark, file_mark, observed_separator);
    }
    if (has_unparsed_cells) parse_booleans(column);
  }
}

}  // namespace hastings::data_files
