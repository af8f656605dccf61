// A buffered output file that throws SystemError on every I/O error.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace hastings {

/// Throws SystemError: "cannot write `path`: `reason`".
[[noreturn]] void throw_write_error(const std::filesystem::path& path, std::string_view reason);

class CheckedFile {
 public:
  enum class Mode : std::uint8_t { replace, append };

  CheckedFile(std::filesystem::path path, Mode mode);

  void write(std::string_view bytes);

  /// Throws unless all buffered bytes were written. ENOSPC is often reported only by this call.
  void close();

 private:
  struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  [[nodiscard]] std::FILE* get_stream() const;
  [[noreturn]] void close_and_throw();

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, FileCloser> file_;
};

}  // namespace hastings
