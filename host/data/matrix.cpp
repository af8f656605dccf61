#include <algorithm>
#include <cmath>
#include <format>
#include <hastings/data.hpp>
#include <optional>
#include <span>

#include "host/data/json.hpp"
#include "host/data/limits.hpp"
#include "host/data/number_parsing.hpp"
#include "host/data/row_reader.hpp"
#include "host/data/separator.hpp"
#include "host/data/text_file.hpp"

namespace hastings {
namespace data_files {
namespace {

/// Parses `cell` as a number or as a finite fraction such as 1/3.
std::optional<double> parse_entry(std::string_view cell, DecimalMark mark) {
  const std::size_t slash_index = cell.find('/');
  if (slash_index == std::string_view::npos) return parse_number(cell, mark);
  const auto numerator = parse_number(trim_whitespace(cell.substr(0, slash_index)), mark);
  const auto denominator = parse_number(trim_whitespace(cell.substr(slash_index + 1)), mark);
  if (!numerator || !denominator || !std::isfinite(*numerator / *denominator)) return std::nullopt;
  return *numerator / *denominator;
}

bool is_entry(std::string_view cell) {
  return parse_entry(cell, DecimalMark::point) || parse_entry(cell, DecimalMark::comma);
}

bool is_label(std::string_view cell) { return !is_missing(cell) && !is_entry(cell); }

std::size_t find_first_nonempty_column(const Row& row) {
  std::size_t column = 0;
  while (row.cells[column].empty()) ++column;
  return column;
}

/// Returns true if `row` is a comment, or starts with a label and either has no entries, or is a
/// key-value pair that is narrower than `matrix_width`, such as "States,3".
bool is_caption(const Row& row, std::size_t matrix_width) {
  constexpr std::size_t key_value_width = 2;
  if (row.is_comment()) return true;
  if (!is_label(row.cells[find_first_nonempty_column(row)])) return false;
  if (row.width < matrix_width && row.width <= key_value_width) return true;
  for (std::size_t column = 0; column < row.width; ++column) {
    if (is_entry(row.cells[column])) return false;
  }
  return true;
}

/// Returns true if `count` is at least 2 and `get_cell` yields 0, 1, ... or 1, 2, ...
bool is_index_sequence(std::size_t count, const auto& get_cell) {
  if (count < 2) return false;
  const std::size_t first = get_cell(0) == "0" ? 0 : 1;
  for (std::size_t i = 0; i < count; ++i) {
    if (get_cell(i) != std::to_string(first + i)) return false;
  }
  return true;
}

/// The columns [`first_column`, `end_column`) of `rows`.
struct CellBlock {
  std::span<const Row> rows;
  std::size_t first_column = 0;
  std::size_t end_column = 0;

  [[nodiscard]] bool has_text_row_labels() const {
    return std::ranges::all_of(rows,
                               [&](const Row& row) { return is_label(row.cells[first_column]); });
  }

  /// Row numbers are distinguishable from entries only if the remaining columns form a square
  /// matrix.
  [[nodiscard]] bool has_numbered_rows() const {
    return end_column - first_column == rows.size() + 1 &&
           is_index_sequence(rows.size(),
                             [&](std::size_t i) { return rows[i].cells[first_column]; });
  }

  /// Returns true if the first row contains column numbers, as pandas writes them. Requires row
  /// labels too, because otherwise a matrix whose first value is missing would lose a row and a
  /// column.
  [[nodiscard]] bool has_numbered_header() const {
    const PackedStrings& first_row = rows.front().cells;
    const CellBlock body{rows.subspan(1), first_column, end_column};
    if (end_column - first_column != rows.size() || is_entry(first_row[first_column])) return false;
    return is_index_sequence(body.rows.size(),
                             [&](std::size_t i) { return first_row[first_column + 1 + i]; }) &&
           (body.has_numbered_rows() ||
            (first_row[first_column].empty() && body.has_text_row_labels()));
  }
};

/// Rejects column labels that are a permutation of the row labels. Labels do not reorder entries,
/// so such a matrix would be misread.
void check_label_order(const TextFile& file, const Row& header, const CellBlock& block) {
  const std::size_t row_count = block.rows.size();
  if (header.width < row_count) return;
  const std::size_t first_label_column = header.width - row_count;
  std::vector<std::string_view> row_labels;
  std::vector<std::string_view> column_labels;
  for (std::size_t i = 0; i < row_count; ++i) {
    row_labels.push_back(block.rows[i].cells[block.first_column]);
    column_labels.push_back(header.cells[first_label_column + i]);
  }
  if (row_labels != column_labels && std::ranges::is_permutation(row_labels, column_labels)) {
    file.throw_input_error(
        header.line_number, first_label_column + 1,
        "the columns are not in the order of the rows; put both in the same order");
  }
}

CellBlock find_entries(const TextFile& file, std::span<const Row> rows) {
  const Row* header = nullptr;
  while (!rows.empty() && is_caption(rows.front(), rows.back().width)) {
    header = &rows.front();
    rows = rows.subspan(1);
  }
  if (rows.empty()) {
    file.throw_input_error("the file contains no matrix; expected rows of comma-separated numbers");
  }

  CellBlock block{rows, max_columns, rows.front().width};
  for (const Row& row : rows)
    block.first_column = std::min(block.first_column, find_first_nonempty_column(row));
  if (block.has_numbered_header())
    return {rows.subspan(1), block.first_column + 1, block.end_column};
  if (block.has_text_row_labels() || (header != nullptr && block.has_numbered_rows())) {
    if (header != nullptr) check_label_order(file, *header, block);
    ++block.first_column;
  }
  return block;
}

Array read_delimited_matrix(const TextFile& file) {
  const char separator = detect_separator(file);
  std::vector<Row> rows = RowReader(file, separator).read_nonempty_rows(max_columns + 1);
  // A leading comment may be the header.
  const auto first_row = std::ranges::find_if_not(rows, &Row::is_comment);
  rows.erase(std::ranges::remove_if(first_row, rows.end(), &Row::is_comment).begin(), rows.end());
  if (rows.size() > max_columns) {
    file.throw_input_error(std::format("the limit is {} rows for a matrix", max_columns));
  }
  const CellBlock block = find_entries(file, rows);
  file.check_value_count(block.rows.size() * block.end_column);

  DecimalMarkCounts mark_counts;
  for (const Row& row : block.rows) mark_counts += DecimalMarkCounts(row.cells);
  const DecimalMark mark = mark_counts.get_majority_or(get_default_decimal_mark(separator));

  Array matrix{{block.rows.size(), block.end_column - block.first_column}, {}};
  for (const Row& row : block.rows) {
    if (row.width > block.end_column) {
      file.throw_input_error(
          row.line_number, row.width,
          std::format("the row is longer than the one on line {}; make them equally long",
                      block.rows.front().line_number));
    }
    for (std::size_t column = block.first_column; column < block.end_column; ++column) {
      const std::optional<double> value = parse_entry(row.cells[column], mark);
      if (!value)
        file.throw_input_error(row.line_number, column + 1,
                               describe_parse_error(row.cells[column]));
      matrix.values.push_back(*value);
    }
  }
  return matrix;
}

Array read_json_matrix(const TextFile& file) {
  const std::vector<DataVariable> variables = read_json(file, JsonRoot::object_or_array);
  for (const DataVariable& variable : variables) variable.require_valid();
  const auto is_matrix = [](const DataVariable& variable) {
    return variable.get_array().shape.size() == 2;
  };
  if (std::ranges::count_if(variables, is_matrix) != 1) {
    file.throw_input_error("the file must contain one matrix, such as [[0, 1], [0.5, 0.5]]");
  }
  const DataVariable& variable = *std::ranges::find_if(variables, is_matrix);

  Array matrix = variable.get_array();
  if (matrix.values.empty())
    file.throw_input_error("the matrix is empty; give a row for each state");
  for (std::size_t i = 0; i < matrix.values.size(); ++i) {
    if (!std::isnan(matrix.values[i])) continue;
    const std::optional<double> value = parse_entry(variable.get_text(i), DecimalMark::point);
    if (!value) variable.throw_input_error(i, describe_parse_error(variable.get_text(i)));
    matrix.values[i] = *value;
  }
  return matrix;
}

}  // namespace
}  // namespace data_files

Array read_matrix(const std::filesystem::path& file) {
  const data_files::TextFile text_file(file);
  return text_file.is_json() ? data_files::read_json_matrix(text_file)
                             : data_files::read_delimited_matrix(text_file);
}

}  // namespace hastings
