// Splits delimited text into rows of cells, with libcsv.
#pragma once

#include <csv.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "host/data/text.hpp"
#include "host/data/text_file.hpp"

namespace hastings::data_files {

/// Returns the separator that a first line such as Excel's `sep=;` declares.
std::optional<char> find_declared_separator(std::string_view text);

enum class RowPrefix : std::uint8_t {
  none,
  quote,
  comment,  ///< A run of # and then a space. The cells exclude it.
  hash,     ///< Any other #, which starts either a comment or a label such as #12.
};

struct Row {
  PackedStrings cells;            ///< Unquoted and trimmed.
  std::size_t width = 0;          ///< Cell count, excluding trailing empty cells.
  std::uint32_t line_number = 0;  ///< First line of the row, 1-based.
  RowPrefix prefix = RowPrefix::none;

  [[nodiscard]] bool is_comment() const { return prefix == RowPrefix::comment; }
  [[nodiscard]] std::size_t count_cells(bool (*predicate)(std::string_view)) const {
    std::size_t count = 0;
    for (std::size_t column = 0; column < width; ++column) count += predicate(cells[column]);
    return count;
  }
};

class RowReader {
 public:
  RowReader(const TextFile& file, char separator);
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;
  ~RowReader() { csv_free(&parser_); }

  /// Returns null at the end of the file. The next call invalidates the returned row.
  const Row* read_row();

  /// Includes comments, which do not count towards `max_row_count`.
  std::vector<Row> read_nonempty_rows(std::size_t max_row_count);

 private:
  static void handle_cell(void* text, std::size_t size, void* reader);
  static void handle_row_end(int terminator, void* reader);

  void initialize_parser();
  std::string_view read_line();
  /// A `line` with unmatched quotes becomes one cell.
  void parse_possible_comment(std::string_view line);
  /// Returns false on a misplaced quote.
  bool parse_line(std::string_view line);

  const TextFile& file_;
  std::string_view remaining_text_;
  char separator_;
  csv_parser parser_{};
  std::uint32_t line_count_ = 0;
  Row row_;
  bool is_row_complete_ = false;
};

/// The number of leading rows from which the separator and the header are detected.
inline constexpr std::size_t max_sampled_rows = 200;

}  // namespace hastings::data_files
