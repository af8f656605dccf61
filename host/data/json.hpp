// Reads Stan-style JSON.
#pragma once

#include <cstdint>
#include <vector>

#include "host/data/data_variable.hpp"
#include "host/data/text_file.hpp"

namespace hastings::data_files {

enum class JsonRoot : std::uint8_t { object, object_or_array };

/// Returns one variable per key of the root object. If `root` allows an array at the root, that
/// array becomes one variable named "matrix".
std::vector<DataVariable> read_json(const TextFile& file, JsonRoot root);

}  // namespace hastings::data_files
