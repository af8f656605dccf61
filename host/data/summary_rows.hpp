// Detects rows that contain a statistic of the other rows, such as a total or a mean.
#pragma once

#include "host/data/table_body.hpp"
#include "host/data/text_file.hpp"

namespace hastings::data_files {

/// Throws InputError if the first row of `body`, or one of its last rows, is a summary of the
/// others, unless `file` contains the comment "# no summary rows". The columns must be parsed.
void check_for_summary_rows(const TextFile& file, const TableBody& body);

}  // namespace hastings::data_files
