// Reads the rows below the header of a table into columns.
#pragma once

#include <cstdint>
#include <vector>

#include "host/data/row_reader.hpp"
#include "host/data/text.hpp"
#include "host/data/text_file.hpp"

namespace hastings::data_files {

struct TableColumn {
  PackedStrings cells;
  std::vector<double> values;  ///< Set by `parse_columns`.
};

struct TableBody {
  std::vector<TableColumn> columns;
  std::vector<std::uint32_t> line_numbers;
};

/// Skips comments and empty rows. Throws InputError if a row does not have the width of `header`.
TableBody read_table_body(const TextFile& file, char separator, const Row& header);

}  // namespace hastings::data_files
