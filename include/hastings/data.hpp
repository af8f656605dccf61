// The named arrays that a model reads.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace hastings {

namespace data_files {
class DataVariable;
}

struct Array {
  std::vector<std::size_t> shape;  ///< Empty for a scalar.
  std::vector<double> values;      ///< Row-major.
};

/// Cheap to copy, and safe to read from several threads.
class Data {
 public:
  Data& set(const std::string& name, double value);
  Data& set(const std::string& name, std::vector<double> values);
  Data& set(const std::string& name, Array array);

  /// Returns the array called `name` or, if there is none, the unique case-insensitive match.
  /// Throws InputError if there is no match, or if it contains text or a missing value (NaN). The
  /// reference is valid as long as any copy of this object exists.
  [[nodiscard]] const Array& array(std::string_view name) const;

  /// Returns true if `array(name)` would succeed.
  [[nodiscard]] bool has_numbers(std::string_view name) const;

  [[nodiscard]] std::vector<std::string> names() const;

  /// Returns the files that the arrays were read from, as they were given to `read_data`.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

 private:
  friend class Groups;
  friend Data read_data(const std::vector<std::filesystem::path>& files);

  [[nodiscard]] const data_files::DataVariable& get_variable(std::string_view name) const;

  std::map<std::string, std::shared_ptr<const data_files::DataVariable>, std::less<>> variables_;
};

/// The rows of a data set, split by the value in one column, in order of first appearance.
class Groups {
 public:
  /// Splits `column`, the other columns of its CSV file, and the arrays that `split` names. Throws
  /// InputError if `column` is from JSON or `Data::set` and `split` is empty.
  Groups(const Data& data, std::string_view column, const std::vector<std::string>& split = {});

  /// Returns the names of the arrays whose first extent is the length of `column`, including
  /// `column`. Returns no names if `column` is from a CSV file, which needs no `split`.
  [[nodiscard]] static std::vector<std::string> list_split_candidates(const Data& data,
                                                                      std::string_view column);

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] const std::string& label(std::size_t group) const;

  /// Returns the rows of `group` from each array that is split, and every other array unchanged.
  /// Safe to call from several threads.
  [[nodiscard]] Data data(std::size_t group) const;

 private:
  struct Index;
  std::shared_ptr<const Index> index_;
};

/// Reads and merges Stan-style JSON, CSV and TSV files.
Data read_data(const std::vector<std::filesystem::path>& files);

/// Reads a CSV, TSV or JSON file that contains one matrix of numbers.
Array read_matrix(const std::filesystem::path& file);

}  // namespace hastings
