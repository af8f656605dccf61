// The contents of a data file, read into memory.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace hastings::data_files {

class TextFile {
 public:
  /// `path` may be a pipe. Removes a UTF-8 byte-order mark.
  explicit TextFile(const std::filesystem::path& path);

  [[nodiscard]] const std::string& get_name() const { return name_; }
  [[nodiscard]] std::string_view get_text() const { return text_; }

  /// Uses the extension if it is .json, .csv or .tsv, and otherwise the first non-whitespace
  /// character.
  [[nodiscard]] bool is_json() const;

  /// Prefixes `reason` with the file name and the location. `line_number` and `column_number` are
  /// 1-based.
  [[noreturn]] void throw_input_error(std::string_view reason) const;
  [[noreturn]] void throw_input_error(std::size_t line_number, std::size_t column_number,
                                      std::string_view reason) const;

  void check_value_count(std::size_t count) const;

 private:
  void check_byte_count(std::size_t count) const;

  std::string name_;
  std::string text_;
};

}  // namespace hastings::data_files
