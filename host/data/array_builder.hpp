// Flattens nested JSON arrays into one rectangular, row-major array.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/data/data_variable.hpp"

namespace hastings::data_files {

class ArrayBuilder {
 public:
  ArrayBuilder(std::string name, std::string file_name);

  void begin_array();
  void end_array();
  void add_value(double value, std::string_view text);

  /// Records `reason` as the error of the variable, located at the next element. Only the first
  /// call has an effect.
  void mark_invalid(std::string_view reason);

  [[nodiscard]] DataVariable build_variable() &&;

 private:
  void increment_index();

  VariableSource source_;
  std::vector<double> values_;
  std::vector<std::size_t> indices_;                 ///< The next index in each open array.
  std::vector<std::optional<std::size_t>> extents_;  ///< Set by the first array at each depth.
};

}  // namespace hastings::data_files
