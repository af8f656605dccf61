// The text table of a grouped run, printed incrementally: one header, then the rows of each Result.
// Every non-empty string that these functions return ends in a newline.
#pragma once

#include <cstddef>
#include <hastings/result.hpp>
#include <string>

namespace hastings {

/// `label_width` is the width of the longest group label. `example` is the result of any group;
/// only its variables are read.
std::string format_group_table_header(std::size_t label_width, const Result& example);

/// Returns one row for each quantity and one more if there are several modes, or a single row if
/// the group failed.
std::string format_group_table_rows(std::size_t label_width, const Result& result);

}  // namespace hastings
