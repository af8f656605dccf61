#include "host/data/header.hpp"

#include <algorithm>
#include <format>
#include <iterator>
#include <map>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "host/data/number_parsing.hpp"

namespace hastings::data_files {
namespace {

/// Returns the weighted mode of the row widths, and the minimum on a tie. Rows without numbers may
/// be a multi-line title, so one row with a number has more weight than all of them together.
std::size_t estimate_table_width(const std::vector<Row>& rows) {
  std::map<std::size_t, std::size_t> weights;
  for (const Row& row : rows) {
    if (!row.is_comment()) weights[row.width] += row.count_cells(is_number) > 0 ? rows.size() : 1;
  }
  return std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

/// Includes a comment that a spreadsheet has put in quotes.
bool looks_like_comment(const Row& row) {
  return row.is_comment() || (row.cells[0].size() > 1 && row.cells[0].starts_with('#'));
}

bool have_common_text(const Row& upper, const Row& lower) {
  std::set<std::string_view> cells;
  for (std::size_t column = 0; column < upper.width; ++column) cells.insert(upper.cells[column]);
  for (std::size_t column = 0; column < lower.width; ++column) {
    if (is_text(lower.cells[column]) && cells.contains(lower.cells[column])) return true;
  }
  return false;
}

/// Returns true if `lower` is the header and `upper` is a full-width title above it. A repeated
/// header is never selected, because the rows above it would be dropped silently.
bool is_better_header(const Row& lower, const Row& upper, const Row& previous) {
  if (lower.count_cells(is_number) > 0 || (lower.is_comment() && !looks_like_comment(upper)))
    return false;
  if (have_common_text(upper, lower) && !(upper.is_comment() && previous.is_comment()))
    return false;
  const std::size_t lower_text_count = lower.count_cells(is_text);
  const std::size_t upper_text_count = upper.count_cells(is_text);
  if (looks_like_comment(upper)) return lower_text_count > 0;
  const bool follows_empty_row = lower.line_number > previous.line_number + 1;
  return lower_text_count > upper_text_count ||
         (lower_text_count == upper_text_count && follows_empty_row);
}

/// Returns true if `rows` starts with a data row. A header may have a column named "true", so
/// booleans must occur in the next row too.
bool starts_with_data(std::span<const Row> rows) {
  return (!rows.front().is_comment() && is_number(rows.front().cells[0])) ||
         std::ranges::all_of(rows | std::views::take(2),
                             [](const Row& row) { return row.count_cells(is_boolean) > 0; });
}

/// Returns true if `names` is the header of `rows` without a cell for the row names, as R's
/// write.table writes it. Row names are quoted and distinct, or are 1, 2, ...
bool omits_row_names(const Row& names, std::span<const Row> rows, char separator) {
  if (names.cells.size() + 1 != rows.front().cells.size() || names.is_comment() ||
      names.count_cells(is_text) == 0 || rows.front().count_cells(is_value) == 0)
    return false;
  std::set<std::string_view> row_names;
  bool are_quoted = names.prefix == RowPrefix::quote;
  // Unquoted, 1,5 and 2,5 may be decimals, and 1 234 and 2 345 may be thousands.
  bool are_numbered = separator != ',' && (separator != ' ' || names.width > 1 || are_quoted);
  for (const Row& row : rows) {
    if (row.is_comment()) continue;
    if (!row_names.insert(row.cells[0]).second) return false;
    are_quoted &= row.prefix == RowPrefix::quote;
    are_numbered &= row.cells[0] == std::to_string(row_names.size());
  }
  return are_quoted || are_numbered;
}

/// Returns true if `row` has a fraction, which a column name seldom is, and directly follows a row
/// of names that is one cell shorter.
bool is_data_below_short_header(const Row& row, const Row& previous) {
  const auto is_fraction = [](std::string_view cell) {
    return cell.find_first_of(".,") != std::string_view::npos && is_number(cell);
  };
  return row.count_cells(is_fraction) > 0 && !previous.is_comment() && previous.width > 1 &&
         previous.width + 1 == row.width && previous.line_number + 1 == row.line_number &&
         previous.count_cells(is_text) == previous.width;
}

Row prepend_unnamed_column(const Row& header) {
  Row extended{{}, header.width + 1, header.line_number};
  extended.cells.push_back("");
  for (std::size_t column = 0; column < header.width; ++column)
    extended.cells.push_back(header.cells[column]);
  return extended;
}

}  // namespace

Row find_header(const TextFile& file, char separator) {
  const std::vector<Row> rows = RowReader(file, separator).read_nonempty_rows(max_sampled_rows);
  if (std::ranges::all_of(rows, &Row::is_comment))
    file.throw_input_error(
        "the file is empty or has only comments; it needs a row of names above rows of values");

  const std::size_t width = estimate_table_width(rows);
  auto header = std::ranges::find_if(rows, [&](const Row& row) { return row.width >= width; });
  const auto first_full_row = std::ranges::find_if(
      rows, [&](const Row& row) { return row.width >= width && !row.is_comment(); });
  if (first_full_row != rows.begin() &&
      omits_row_names(*std::prev(first_full_row), {first_full_row, rows.end()}, separator)) {
    return prepend_unnamed_column(*std::prev(first_full_row));
  }
  for (auto row = header; row != rows.end() && !starts_with_data({row, rows.end()}); ++row) {
    if (row == header || row->width < width) continue;
    if (is_better_header(*row, *header, *std::prev(row))) header = row;
  }
  const bool is_named_data_row =
      header != rows.begin() && is_data_below_short_header(*header, *std::prev(header));
  if (header->count_cells(is_text) > 0 && !is_named_data_row) return *header;

  if (header == rows.begin()) {
    file.throw_input_error(header->line_number, 1,
                           "the table has no header; add a row of column names above it");
  }
  const Row& previous_row = *std::prev(header);
  file.throw_input_error(
      header->line_number, previous_row.width + 1,
      std::format("this row has {} cells, but line {} names only {}; name every column{}",
                  header->width, previous_row.line_number, previous_row.width,
                  separator == ','
                      ? R"( or, if the commas are decimal marks, add "sep=;" as the first line)"
                      : ", including any row names"));
}

}  // namespace hastings::data_files
