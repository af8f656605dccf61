#include "host/output/csv_cells.hpp"

#include <charconv>
#include <cmath>

#include "host/support/format.hpp"
#include "host/support/text.hpp"

namespace hastings::output {
namespace {

bool is_unsigned_number(std::string_view text) {
  if (text.find_first_of("0123456789.") != 0) return false;
  double value = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), text.data() + text.size(), value).ptr == end;
}

bool is_spreadsheet_formula(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) return false;
  const char first = text[start];
  if (first == '+' || first == '-') return !is_unsigned_number(text.substr(start + 1));
  return first == '=' || first == '@';
}

}  // namespace

std::string format_csv_text(std::string_view text) {
  std::string cell = (is_spreadsheet_formula(text) ? "'" : "") + escape_invalid_utf8(text);
  // Some spreadsheets also split at semicolons and tabs, and some parsers trim unquoted cells.
  const bool is_padded = cell.starts_with(' ') || cell.ends_with(' ');
  if (!is_padded && cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cell;

  std::string quoted = "\"";
  for (const char character : cell) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

void append_csv_number(std::string& row, double value) {
  if (std::isnan(value)) {
    row += ",NA";
  } else if (std::isinf(value)) {
    row += value > 0 ? ",Inf" : ",-Inf";
  } else {
    row += ',';
    append_number(row, value);
  }
}

}  // namespace hastings::output
