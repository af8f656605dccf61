// The host compiler, with the flags that every compilation of a model shares.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "host/support/process.hpp"

namespace hastings {

class Toolchain {
 public:
  /// Throws SystemError if there is no compiler.
  Toolchain();

  [[nodiscard]] const std::string& get_cache_key() const { return cache_key_; }

  /// Throws SystemError if the compiler is terminated by a signal.
  [[nodiscard]] ProcessResult run_compiler(const std::vector<std::string>& arguments) const;

  /// Returns a cached header that contains `source` and is precompiled with `debug_flag`. Parsing
  /// the library's headers would otherwise take most of a model's compile time.
  [[nodiscard]] std::filesystem::path get_precompiled_header(std::string_view source,
                                                             const char* debug_flag) const;

 private:
  std::vector<std::string> command_;
  std::string cache_key_;
};

}  // namespace hastings
