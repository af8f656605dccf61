#include "host/support/checked_file.hpp"

#include <cerrno>
#include <format>
#include <hastings/error.hpp>
#include <system_error>
#include <utility>

namespace hastings {

void throw_write_error(const std::filesystem::path& path, std::string_view reason) {
  throw SystemError(std::format("cannot write {}: {}", path.string(), reason));
}

// Mode `e` sets O_CLOEXEC, so that compiler subprocesses do not inherit the descriptor.
CheckedFile::CheckedFile(std::filesystem::path path, Mode mode)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), mode == Mode::append ? "ae" : "we")) {
  if (!file_) close_and_throw();
}

void CheckedFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), get_stream()) != bytes.size()) close_and_throw();
}

void CheckedFile::close() {
  if (std::fflush(get_stream()) != 0 || std::fclose(file_.release()) != 0) close_and_throw();
}

std::FILE* CheckedFile::get_stream() const {
  if (!file_) throw_write_error(path_, "it is closed, or an earlier write failed");
  return file_.get();
}

/// Closing prevents a caller that catches the exception from committing a file with missing bytes.
void CheckedFile::close_and_throw() {
  const std::string reason = std::generic_category().message(errno);
  file_.reset();
  throw_write_error(path_, reason);
}

}  // namespace hastings
