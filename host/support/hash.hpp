// Content hashes, for cache keys and checksums.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace hastings {

/// Returns the XXH3-128 hash of `bytes` as 32 hexadecimal digits.
std::string compute_hash(std::string_view bytes);

template <class T>
std::string_view view_as_chars(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// Returns nullopt if `path` cannot be read.
std::optional<std::string> read_file(const std::filesystem::path& path);

}  // namespace hastings
