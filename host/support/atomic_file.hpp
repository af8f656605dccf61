// Atomic file replacement: write a temporary file, fsync it, and rename it to the final path.
// Every failure throws a SystemError that names the file.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "host/support/checked_file.hpp"

namespace hastings {

/// Returns the temporary path to which `path` is written before the commit.
std::filesystem::path get_partial_path(const std::filesystem::path& path);

/// Calls fsync on the closed file `partial_path`, and then renames it to `path` atomically.
void commit_file(const std::filesystem::path& partial_path, const std::filesystem::path& path);

/// Renames `from` to `to` atomically and durably.
void rename_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// Replaces several files together. No existing file changes until all the new ones are on disk.
/// Without a commit, the destructor removes the temporary files.
class FileTransaction {
 public:
  FileTransaction() = default;
  FileTransaction(const FileTransaction&) = delete;
  FileTransaction& operator=(const FileTransaction&) = delete;
  ~FileTransaction();

  /// Returns the temporary path for the new contents of `path`. Close that file before `commit`.
  std::filesystem::path add_file(const std::filesystem::path& path);
  /// `commit` removes `path`, unless `add_file` replaces it.
  void remove_file(const std::filesystem::path& path) { removed_paths_.push_back(path); }

  /// The last file added is removed first and renamed last, so even if the process is killed
  /// between renames, that file exists only beside a consistent set.
  void commit();
  /// Leaves the temporary files to another process, which commits them.
  void release() { paths_.clear(); }

 private:
  std::vector<std::filesystem::path> paths_;
  std::vector<std::filesystem::path> removed_paths_;
};

/// An existing file at `path` is unchanged until `commit`. Without a commit, the destructor removes
/// the temporary file.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes) { partial_file_.write(bytes); }
  void commit();

 private:
  std::filesystem::path path_;
  CheckedFile partial_file_;
  bool is_committed_ = false;
};

void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

}  // namespace hastings
