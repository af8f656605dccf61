// Size limits of data files. docs/data.md states the same values.
#pragma once

#include <cstddef>

namespace hastings::data_files {

/// Keeps every offset, line number and cell number of a file within 32 bits.
inline constexpr std::size_t max_file_bytes = std::size_t{1} << 30;
inline constexpr std::size_t max_values = 100'000'000;
/// Excel's column limit. Also bounds the keys of a JSON file and the rows of a matrix.
inline constexpr std::size_t max_columns = 16'384;
inline constexpr std::size_t max_nesting_depth = 16;

}  // namespace hastings::data_files
