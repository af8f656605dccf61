// Helpers that write strings to temporary files and parse them.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <hastings/data.hpp>
#include <hastings/error.hpp>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace hastings::data_tests {

using Values = std::vector<double>;
using Shape = std::vector<std::size_t>;
using Strings = std::vector<std::string>;

/// Each instance has a unique directory, so that tests can run in parallel.
class TemporaryFile {
 public:
  TemporaryFile(std::string_view name, std::string_view contents) {
    std::string directory = std::filesystem::temp_directory_path() / "hastings-data-XXXXXX";
    if (mkdtemp(directory.data()) == nullptr)
      throw std::runtime_error("cannot create " + directory);
    path_ = std::filesystem::path(directory) / name;
    std::ofstream(path_, std::ios::binary) << contents;
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    std::error_code ignored;
    std::filesystem::remove_all(path_.parent_path(), ignored);
  }

  [[nodiscard]] const std::filesystem::path& get_path() const { return path_; }

 private:
  std::filesystem::path path_;
};

inline Data parse_csv(std::string_view text) {
  return read_data({TemporaryFile("data.csv", text).get_path()});
}

inline Data parse_json(std::string_view text) {
  return read_data({TemporaryFile("data.json", text).get_path()});
}

/// Succeeds if `action` throws an InputError whose message contains all `expected_substrings`.
testing::AssertionResult throws_input_error(
    const auto& action, std::initializer_list<std::string> expected_substrings) {
  try {
    action();
  } catch (const InputError& error) {
    for (const std::string& substring : expected_substrings) {
      if (!std::string_view(error.what()).contains(substring)) {
        return testing::AssertionFailure() << "no '" << substring << "' in: " << error.what();
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "expected an InputError, but nothing was thrown";
}

inline testing::AssertionResult rejects_csv_y(
    std::string_view text, std::initializer_list<std::string> expected_substrings) {
  return throws_input_error([&] { return parse_csv(text).array("y").shape; }, expected_substrings);
}

}  // namespace hastings::data_tests
