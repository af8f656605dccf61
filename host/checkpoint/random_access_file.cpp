#include "host/checkpoint/random_access_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <format>

namespace hastings {

RandomAccessFile::RandomAccessFile(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw make_system_error("open");
}

RandomAccessFile::~RandomAccessFile() { close(descriptor_); }

// Some cluster file systems have no locks, and a run proceeds without one there.
bool RandomAccessFile::try_lock() const {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void RandomAccessFile::write(u64 offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) throw make_system_error("write");
    bytes.remove_prefix(count);
    offset += count;
  }
}

void RandomAccessFile::read(u64 offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) throw make_system_error("read");
    if (count == 0) throw make_damaged_error();
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void RandomAccessFile::truncate(u64 size) const {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) throw make_system_error("write");
}

void RandomAccessFile::sync() const {
  if (fsync(descriptor_) != 0) throw make_system_error("write");
}

InputError RandomAccessFile::make_damaged_error() const {
  return InputError{std::format(
      "{} is damaged: it does not contain what the checkpoint records; restore it from a copy, "
      "or start a new run",
      path_.string())};
}

SystemError RandomAccessFile::make_system_error(const char* operation) const {
  return SystemError{
      std::format("cannot {} {}: {}", operation, path_.string(), std::strerror(errno))};
}

}  // namespace hastings
