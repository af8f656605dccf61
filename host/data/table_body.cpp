#include "host/data/table_body.hpp"

#include <format>
#include <optional>

#include "host/data/number_parsing.hpp"

namespace hastings::data_files {
namespace {

/// Also rejects a `row` that is shorter than `header`, because the omitted cell could be in any
/// column.
void check_row_width(const TextFile& file, const Row& header, const Row& row) {
  if (row.width > header.width) {
    file.throw_input_error(
        row.line_number, row.width,
        std::format("this cell has no name in the header on line {}; name the column, or "
                    "put quotes around any cell that contains the separator",
                    header.line_number));
  }
  if (row.cells.size() < header.width) {
    file.throw_input_error(
        row.line_number, row.cells.size() + 1,
        std::format("the row ends at {}, before column {} of the header on line {}; complete the "
                    "row, remove it, or start it with \"# \"",
                    quote_text(row.cells[row.cells.size() - 1]),
                    quote_text(header.cells[row.cells.size()]), header.line_number));
  }
}

/// The meaning of rows that start with # and no space, such as #1962,999.
enum class HashMeaning : std::uint8_t { label, comment, ambiguous };

/// # starts a label if every row has it, and a comment if the other rows start with numbers.
HashMeaning infer_hash_meaning(const TextFile& file, char separator, const Row& header) {
  HashMeaning meaning = HashMeaning::label;
  RowReader reader(file, separator);
  while (const Row* row = reader.read_row()) {
    if (row->line_number <= header.line_number || row->width == 0 || row->is_comment() ||
        row->prefix == RowPrefix::hash)
      continue;
    if (is_text(row->cells[0])) return HashMeaning::ambiguous;
    if (is_number(row->cells[0])) meaning = HashMeaning::comment;
  }
  return meaning;
}

bool is_hash_comment(const TextFile& file, const Row& header, const Row& row, HashMeaning meaning) {
  if (meaning == HashMeaning::ambiguous && row.cells.size() >= header.width &&
      row.width <= header.width) {
    file.throw_input_error(row.line_number, 1,
                           std::format("{} may be a label or start a comment; put quotes around a "
                                       "label, or a space after the # of a comment",
                                       quote_text(row.cells[0])));
  }
  return meaning != HashMeaning::label;
}

}  // namespace

TableBody read_table_body(const TextFile& file, char separator, const Row& header) {
  TableBody body{std::vector<TableColumn>(header.width), {}};
  std::optional<HashMeaning> hash_meaning;
  std::uint32_t first_empty_line = 0;
  RowReader reader(file, separator);
  while (const Row* row = reader.read_row()) {
    if (row->line_number <= header.line_number || row->is_comment()) continue;
    if (row->prefix == RowPrefix::hash) {
      if (!hash_meaning) hash_meaning = infer_hash_meaning(file, separator, header);
      if (is_hash_comment(file, header, *row, *hash_meaning)) continue;
    }
    // pandas and Python's csv module write a missing value in a one-column table as "".
    if (row->width == 0 && (header.width > 1 || row->prefix != RowPrefix::quote)) {
      if (first_empty_line == 0) first_empty_line = row->line_number;
      continue;
    }
    if (header.width == 1 && first_empty_line != 0) {
      file.throw_input_error(
          first_empty_line, 1,
          "in a table of one column, an empty row may be a missing value; fill it in or "
          "remove it");
    }
    check_row_width(file, header, *row);
    body.line_numbers.push_back(row->line_number);
    file.check_value_count(body.line_numbers.size() * header.width);
    for (std::size_t column = 0; column < header.width; ++column) {
      body.columns[column].cells.push_back(row->cells[column]);
    }
  }
  if (body.line_numbers.empty()) {
    file.throw_input_error(header.line_number, 1,
                           "there are no rows below this header; add the values");
  }
  return body;
}

}  // namespace hastings::data_files
