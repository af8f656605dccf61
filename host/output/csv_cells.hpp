// CSV cell formatting that R, pandas and spreadsheets all parse correctly.
#pragma once

#include <string>
#include <string_view>

namespace hastings::output {

/// Returns `text` as a cell, quoted if necessary. Text that a spreadsheet would evaluate as a
/// formula is prefixed with an apostrophe.
std::string format_csv_text(std::string_view text);

/// Appends a comma and the shortest decimal that parses back to `value`, or `NA`, `Inf` or `-Inf`.
void append_csv_number(std::string& row, double value);

}  // namespace hastings::output
