#include "host/data/separator.hpp"

#include <algorithm>
#include <hastings/error.hpp>
#include <string>
#include <vector>

#include "host/data/number_parsing.hpp"
#include "host/data/row_reader.hpp"

namespace hastings::data_files {
namespace {

/// Returns the leading rows that are neither empty nor comments.
std::vector<Row> sample_rows(const TextFile& file, char separator) {
  RowReader reader(file, separator);
  std::vector<Row> rows;
  try {
    while (rows.size() < max_sampled_rows) {
      const Row* row = reader.read_row();
      if (row == nullptr) break;
      if (row->width > 0 && !row->is_comment()) rows.push_back(*row);
    }
  } catch (const InputError&) {
    // A wrong `separator` can cause quoting errors. A real error is thrown again when the file is
    // read.
    return rows;
  }
  return rows;
}

/// Returns true if the cells of `row` are the digit groups of one number, as in 1 234.
bool is_space_grouped_number(const Row& row) {
  std::string line(row.cells[0]);
  for (std::size_t column = 1; column < row.width; ++column)
    line.append(" ").append(row.cells[column]);
  return is_number(line);
}

/// Spaces also occur in titles, labels and numbers, so they must split the last row, and separate
/// values in at least half of the rows and in more than `competing_row_count` rows.
bool is_space_separated(const TextFile& file, std::size_t competing_row_count) {
  std::vector<Row> rows = sample_rows(file, ' ');
  const auto is_unsplit = [](const Row& row) {
    return row.width < 2 || row.count_cells(is_value) == 0;
  };
  if (rows.empty() || rows.back().width < 2) return false;
  // Below a header of one unquoted word, a row such as 12 kg is one cell.
  const auto is_single_word = [](const Row& row) {
    return row.width == 1 && row.prefix != RowPrefix::quote;
  };
  if (is_single_word(rows.front()) && !is_unsplit(rows[1])) return false;
  const std::size_t unsplit_count = std::erase_if(rows, is_unsplit);
  return rows.size() >= unsplit_count && rows.size() > competing_row_count &&
         !std::ranges::all_of(rows, is_space_grouped_number);
}

}  // namespace

char detect_separator(const TextFile& file) {
  if (const auto declared = find_declared_separator(file.get_text())) return *declared;
  char best_separator = ',';
  std::size_t max_row_count = 0;
  // A tie selects the later separator, because decimal commas also split every row.
  for (const char separator : {'|', ',', ';', '\t'}) {
    // A tab that follows a comma is padding.
    const std::size_t row_count = std::ranges::count_if(
        sample_rows(file, separator),
        [](const Row& row) { return row.width > 1 && !row.cells[0].ends_with(','); });
    if (row_count > 0 && row_count >= max_row_count) {
      best_separator = separator;
      max_row_count = row_count;
    }
  }
  return is_space_separated(file, max_row_count) ? ' ' : best_separator;
}

}  // namespace hastings::data_files
