// Detects the character that separates the cells of a table.
#pragma once

#include "host/data/text_file.hpp"

namespace hastings::data_files {

/// Returns the separator that a `sep=` line declares, or else the one that splits the most rows.
char detect_separator(const TextFile& file);

}  // namespace hastings::data_files
