// Detects the header row of a table, skipping titles and comments above it.
#pragma once

#include "host/data/row_reader.hpp"
#include "host/data/text_file.hpp"

namespace hastings::data_files {

/// Searches the first `max_sampled_rows` non-empty rows. Throws InputError if there is no header.
Row find_header(const TextFile& file, char separator);

}  // namespace hastings::data_files
