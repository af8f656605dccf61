// Infers the number format of each column of a table, and parses its cells.
#pragma once

#include <span>

#include "host/data/table_body.hpp"

namespace hastings::data_files {

/// Sets the `values` of each column. A cell that is missing, text or ambiguous becomes
/// `missing_value`.
void parse_columns(std::span<TableColumn> columns, char separator);

}  // namespace hastings::data_files
