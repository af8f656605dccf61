// Compiles a model file for this machine's CPU, into the cache.
#pragma once

#include <filesystem>
#include <hastings/options.hpp>
#include <string>
#include <vector>

namespace hastings {

/// The function that each library of a compiled model exports: `void (kernels::HostCode*)`.
inline constexpr const char* host_entry_name = "hastings_host_code";

struct HostObject {
  /// Returns true if the contents of `sources` still match `fingerprint`.
  [[nodiscard]] bool is_current() const;

  std::filesystem::path library;  ///< Sets all of `HostCode` except `inspection`.
  std::filesystem::path inspection_library;
  std::string fingerprint;            ///< A hash of the contents of `sources`.
  std::string simd_blocker_location;  ///< The file:line that prevents SIMD; empty if none.
  std::vector<std::string> sources;   ///< The model file, then the files it includes.
  bool needs_large_stack = false;
  std::size_t local_bytes = 0;  ///< The largest stack frame of one chain, in f64.
};

/// Throws ModelError, showing the user's line, if the model does not compile or its source shows a
/// mistake.
HostObject compile_for_host(const std::filesystem::path& model, Precision precision);

}  // namespace hastings
