#include "host/data/table.hpp"

#include <format>
#include <map>
#include <utility>

#include "host/data/column_parsing.hpp"
#include "host/data/header.hpp"
#include "host/data/separator.hpp"
#include "host/data/summary_rows.hpp"
#include "host/data/table_body.hpp"

namespace hastings::data_files {
namespace {

/// Omits unnamed columns, such as the row numbers that R and pandas write.
std::map<std::string_view, std::vector<std::size_t>> group_columns_by_name(const Row& header) {
  std::map<std::string_view, std::vector<std::size_t>> columns;
  for (std::size_t column = 0; column < header.width; ++column) {
    if (!header.cells[column].empty()) columns[header.cells[column]].push_back(column);
  }
  return columns;
}

}  // namespace

std::vector<DataVariable> read_table(const TextFile& file) {
  const char separator = detect_separator(file);
  const Row header = find_header(file, separator);
  TableBody body = read_table_body(file, separator, header);
  parse_columns(body.columns, separator);
  check_for_summary_rows(file, body);
  const SharedLineNumbers line_numbers =
      std::make_shared<const std::vector<std::uint32_t>>(std::move(body.line_numbers));

  std::vector<DataVariable> variables;
  for (const auto& [name, columns] : group_columns_by_name(header)) {
    const std::size_t column = columns.front();
    VariableSource source{.name = std::string(name),
                          .file_name = file.get_name(),
                          .shape = {line_numbers->size()},
                          .line_numbers = line_numbers,
                          .column_number = column + 1,
                          .cells = std::move(body.columns[column].cells)};
    if (columns.size() > 1) {
      source.error_message = std::format(
          "{}, line {}, column {}: {} also names column {}; rename one", file.get_name(),
          header.line_number, columns[1] + 1, quote_text(name), source.column_number);
    }
    variables.emplace_back(std::move(source), std::move(body.columns[column].values));
  }
  return variables;
}

}  // namespace hastings::data_files
