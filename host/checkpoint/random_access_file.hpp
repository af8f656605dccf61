// A file that a run reads and writes at known offsets. Bytes beyond the last checkpoint's extent
// are ignored on resuming, so killing the process cannot corrupt it.
#pragma once

#include <filesystem>
#include <hastings/error.hpp>
#include <span>
#include <string_view>

#include "host/support/types.hpp"

namespace hastings {

/// Every failure throws a SystemError that names the file.
class RandomAccessFile {
 public:
  /// Creates the file if there is none.
  explicit RandomAccessFile(std::filesystem::path path);
  RandomAccessFile(const RandomAccessFile&) = delete;
  RandomAccessFile& operator=(const RandomAccessFile&) = delete;
  ~RandomAccessFile();

  /// Returns false if another run holds the lock.
  [[nodiscard]] bool try_lock() const;
  void write(u64 offset, std::string_view bytes) const;
  /// Throws InputError if the file ends first.
  void read(u64 offset, std::span<std::byte> bytes) const;
  void truncate(u64 size) const;
  void sync() const;

  [[nodiscard]] InputError make_damaged_error() const;

 private:
  [[nodiscard]] SystemError make_system_error(const char* operation) const;

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace hastings
