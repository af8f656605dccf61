// Reads a CSV or TSV file as named columns.
#pragma once

#include <vector>

#include "host/data/data_variable.hpp"
#include "host/data/text_file.hpp"

namespace hastings::data_files {

/// Returns one variable per distinct name in the header.
std::vector<DataVariable> read_table(const TextFile& file);

}  // namespace hastings::data_files
