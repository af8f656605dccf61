// Locates the files that the tests read from the source tree.
#pragma once

#include <cstdlib>
#include <filesystem>

namespace hastings::tests {

/// The environment variable HASTINGS_SOURCE_DIR overrides the directory that was compiled in, so
/// that the tests can run on a machine where the checkout has another path.
inline std::filesystem::path get_source_path(const std::filesystem::path& relative_path) {
  const char* directory = std::getenv("HASTINGS_SOURCE_DIR");
  const bool is_overridden = directory != nullptr && *directory != '\0';
  return std::filesystem::absolute(is_overridden ? directory : HASTINGS_SOURCE_DIR) / relative_path;
}

}  // namespace hastings::tests
