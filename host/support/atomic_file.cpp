#include "host/support/atomic_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <tuple>
#include <utility>

namespace hastings {
namespace {

std::error_code sync_path(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool is_synced = descriptor >= 0 && ::fsync(descriptor) == 0;
  const std::error_code error(is_synced ? 0 : errno, std::generic_category());
  if (descriptor >= 0) ::close(descriptor);
  return error;
}

void sync_partial_file(const std::filesystem::path& partial_path,
                       const std::filesystem::path& path) {
  if (const std::error_code error = sync_path(partial_path))
    throw_write_error(path, error.message());
}

void remove_or_throw(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::remove(path, error);
  if (error) throw_write_error(path, error.message());
}

}  // namespace

std::filesystem::path get_partial_path(const std::filesystem::path& path) {
  return path.native() + ".partial";
}

void commit_file(const std::filesystem::path& partial_path, const std::filesystem::path& path) {
  sync_partial_file(partial_path, path);
  rename_file(partial_path, path);
}

void rename_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code error;
  std::filesystem::rename(from, to, error);
  if (error) throw_write_error(to, error.message());
  // Syncing the directory makes the rename durable across a power failure. The error is ignored,
  // because some file systems cannot sync a directory and the file is complete in either case.
  std::ignore = sync_path(to.parent_path() / ".");
}

FileTransaction::~FileTransaction() {
  std::error_code ignored;
  for (const auto& path : paths_) std::filesystem::remove(get_partial_path(path), ignored);
}

std::filesystem::path FileTransaction::add_file(const std::filesystem::path& path) {
  // Otherwise its rename would fail after those of other files.
  if (std::error_code ignored; is_directory(std::filesystem::symlink_status(path, ignored)))
    throw_write_error(path, "it is a directory");
  return get_partial_path(paths_.emplace_back(path));
}

void FileTransaction::commit() {
  for (const auto& path : paths_) sync_partial_file(get_partial_path(path), path);
  if (!paths_.empty()) remove_or_throw(paths_.back());
  for (const auto& path : removed_paths_) {
    if (!std::ranges::contains(paths_, path)) remove_or_throw(path);
  }
  for (const auto& path : std::exchange(paths_, {})) rename_file(get_partial_path(path), path);
}

AtomicFile::AtomicFile(std::filesystem::path path)
    : path_(std::move(path)), partial_file_(get_partial_path(path_), CheckedFile::Mode::replace) {}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  if (!is_committed_) std::filesystem::remove(get_partial_path(path_), ignored);
}

void AtomicFile::commit() {
  partial_file_.close();
  commit_file(get_partial_path(path_), path_);
  is_committed_ = true;
}

void write_file_atomically(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace hastings
