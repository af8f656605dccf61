#include "host/data/text_file.hpp"

#include <cerrno>
#include <format>
#include <fstream>
#include <hastings/error.hpp>
#include <system_error>

#include "host/data/limits.hpp"
#include "host/data/text.hpp"

namespace hastings::data_files {

TextFile::TextFile(const std::filesystem::path& path) : name_(path.string()) {
  std::ifstream stream(path, std::ios::binary);
  std::error_code size_error;
  if (const auto size = std::filesystem::file_size(path, size_error); !size_error) {
    check_byte_count(size);
    text_.reserve(size);
  }

  constexpr std::size_t chunk_bytes = std::size_t{1} << 16;
  std::string buffer(chunk_bytes, '\0');
  while (stream.read(buffer.data(), std::ssize(buffer)) || stream.gcount() > 0) {
    const std::string_view chunk(buffer.data(), stream.gcount());
    if (chunk.contains('\0')) {
      throw_input_error(
          "this is UTF-16, a workbook or another binary file; save as UTF-8 CSV or JSON");
    }
    check_byte_count(text_.size() + chunk.size());
    text_.append(chunk);
  }
  if (!stream.eof()) {
    throw_input_error(
        std::format("cannot read the file: {}", std::generic_category().message(errno)));
  }

  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text_.starts_with(byte_order_mark)) text_.erase(0, byte_order_mark.size());
}

bool TextFile::is_json() const {
  const std::string extension = std::filesystem::path(name_).extension().string();
  if (equals_ignoring_case(extension, ".json")) return true;
  if (equals_ignoring_case(extension, ".csv") || equals_ignoring_case(extension, ".tsv")) {
    return false;
  }
  const std::size_t first_index = text_.find_first_not_of(" \t\r\n");
  return first_index != std::string::npos &&
         (text_[first_index] == '{' || text_[first_index] == '[');
}

void TextFile::throw_input_error(std::string_view reason) const {
  throw InputError(std::format("{}: {}", name_, reason));
}

void TextFile::throw_input_error(std::size_t line_number, std::size_t column_number,
                                 std::string_view reason) const {
  throw InputError(
      std::format("{}, line {}, column {}: {}", name_, line_number, column_number, reason));
}

void TextFile::check_value_count(std::size_t count) const {
  if (count > max_values) {
    throw_input_error(
        std::format("the limit is {} values in a file; split it into several", max_values));
  }
}

void TextFile::check_byte_count(std::size_t count) const {
  constexpr std::size_t bytes_per_gib = std::size_t{1} << 30;
  if (count > max_file_bytes) {
    throw_input_error(
        std::format("the limit is {} GiB for a file; remove the data that the model does not use",
                    max_file_bytes / bytes_per_gib));
  }
}

}  // namespace hastings::data_files
