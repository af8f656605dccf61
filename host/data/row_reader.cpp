#include "host/data/row_reader.hpp"

#include <algorithm>
#include <format>
#include <hastings/error.hpp>
#include <new>
#include <optional>

#include "host/data/limits.hpp"

namespace hastings::data_files {
namespace {

/// Spreadsheets write errors in capitals (#N/A, #DIV/0!, #WERT!), and a number that is too wide as
/// #####.
bool starts_with_spreadsheet_error(std::string_view line, char separator) {
  const std::string_view cell = trim_whitespace(line.substr(0, line.find(separator)));
  const bool is_overflow = cell.size() > 1 && cell.size() < line.size() && separator != ' ' &&
                           cell.find_first_not_of('#') == std::string_view::npos;
  return is_overflow ||
         (cell.size() > 1 && cell[1] >= 'A' && cell[1] <= 'Z' &&
          std::ranges::none_of(cell, [](char c) { return c == ' ' || (c >= 'a' && c <= 'z'); }));
}

RowPrefix get_row_prefix(std::string_view line, char separator) {
  if (line.starts_with('"')) return RowPrefix::quote;
  if (!line.starts_with('#')) return RowPrefix::none;
  const std::size_t text_index = line.find_first_not_of('#');
  if (text_index == std::string_view::npos || line[text_index] == ' ') return RowPrefix::comment;
  return starts_with_spreadsheet_error(line, separator) ? RowPrefix::none : RowPrefix::hash;
}

}  // namespace

std::optional<char> find_declared_separator(std::string_view text) {
  constexpr std::string_view prefix = "sep=";
  if (!text.starts_with(prefix) || text.find_first_of("\r\n") != prefix.size() + 1) {
    return std::nullopt;
  }
  return text[prefix.size()];
}

RowReader::RowReader(const TextFile& file, char separator)
    : file_(file), remaining_text_(file.get_text()), separator_(separator) {
  initialize_parser();
  if (find_declared_separator(remaining_text_)) read_line();
}

const Row* RowReader::read_row() {
  if (remaining_text_.empty()) return nullptr;
  row_.cells.clear();
  row_.width = 0;
  row_.line_number = line_count_ + 1;
  is_row_complete_ = false;
  std::string_view line = read_line();
  const std::string_view unindented_line =
      line.substr(std::min(line.find_first_not_of(' '), line.size()));
  row_.prefix = get_row_prefix(unindented_line, separator_);
  if (row_.is_comment() || row_.prefix == RowPrefix::hash) {
    parse_possible_comment(unindented_line);
    return &row_;
  }
  // libcsv does not count lines, so each call passes it one line.
  for (;; line = read_line()) {
    if (!parse_line(line)) {
      file_.throw_input_error(row_.line_number, row_.cells.size() + 1,
                              "unexpected quote; put quotes around the whole cell, and double any "
                              "quote within it");
    }
    if (is_row_complete_) return &row_;
    if (remaining_text_.empty()) {
      file_.throw_input_error(row_.line_number, row_.cells.size() + 1,
                              "this quote is never closed; close it or remove it");
    }
  }
}

std::vector<Row> RowReader::read_nonempty_rows(std::size_t max_row_count) {
  std::vector<Row> rows;
  for (std::size_t row_count = 0; row_count < max_row_count && read_row() != nullptr;) {
    if (row_.width == 0) continue;
    rows.push_back(row_);
    if (!row_.is_comment()) ++row_count;
  }
  return rows;
}

void RowReader::initialize_parser() {
  // Without CSV_STRICT, an unmatched quote would silently merge the following rows into one cell.
  csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
  csv_set_delim(&parser_, separator_);
  constexpr std::size_t cell_buffer_increment = std::size_t{1} << 20;
  csv_set_blk_size(&parser_, cell_buffer_increment);
}

void RowReader::handle_cell(void* text, std::size_t size, void* reader) {
  RowReader& self = *static_cast<RowReader*>(reader);
  Row& row = self.row_;
  // A run of spaces is one separator. `text` is null for an unquoted empty cell.
  if (row.cells.size() > max_columns || (text == nullptr && self.separator_ == ' ')) return;
  const std::string_view cell = trim_whitespace({static_cast<const char*>(text), size});
  row.cells.push_back(cell);
  if (!cell.empty()) row.width = row.cells.size();
}

void RowReader::handle_row_end(int /*terminator*/, void* reader) {
  static_cast<RowReader*>(reader)->is_row_complete_ = true;
}

std::string_view RowReader::read_line() {
  const auto end =
      std::ranges::find_if(remaining_text_, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line = remaining_text_.substr(0, end - remaining_text_.begin());
  remaining_text_.remove_prefix(line.size());
  if (remaining_text_.starts_with('\r')) remaining_text_.remove_prefix(1);
  if (remaining_text_.starts_with('\n')) remaining_text_.remove_prefix(1);
  ++line_count_;
  return line;
}

void RowReader::parse_possible_comment(std::string_view line) {
  if (row_.is_comment()) line.remove_prefix(std::min(line.find_first_not_of('#'), line.size()));
  if (parse_line(line) && is_row_complete_) return;
  csv_free(&parser_);
  initialize_parser();
  row_.cells.clear();
  row_.cells.push_back(trim_whitespace(line));
  row_.width = 1;
}

bool RowReader::parse_line(std::string_view line) {
  for (const std::string_view text : {line, {"\n"}}) {
    if (csv_parse(&parser_, text.data(), text.size(), handle_cell, handle_row_end, this) ==
        text.size())
      continue;
    if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
    return false;
  }
  if (row_.cells.size() > max_columns) {
    file_.throw_input_error(
        row_.line_number, row_.cells.size(),
        std::format("the limit is {} columns; use JSON for wider data", max_columns));
  }
  return true;
}

}  // namespace hastings::data_files
