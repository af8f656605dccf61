// A named array, with the source locations that error messages need.
#pragma once

#include <cstddef>
#include <cstdint>
#include <hastings/data.hpp>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/data/text.hpp"

namespace hastings::data_files {

/// The value of a cell that is empty or not a number.
inline constexpr double missing_value = std::numeric_limits<double>::quiet_NaN();

/// From this magnitude upwards, consecutive integers can round to the same double.
inline constexpr double exact_integer_limit = 0x1p53;

/// The line number of each row. Two columns belong to the same table if these pointers are equal.
using SharedLineNumbers = std::shared_ptr<const std::vector<std::uint32_t>>;

struct VariableSource {
  std::string name;
  std::string file_name{};  ///< Empty for `Data::set`.
  std::vector<std::size_t> shape{};
  SharedLineNumbers line_numbers{};  ///< Null unless this is a column of a table.
  std::size_t column_number = 0;     ///< 1-based.
  PackedStrings cells{};             ///< Source text. Empty for most JSON numbers.
  std::string error_message{};       ///< Set by a structural error, such as a ragged array.
};

/// Immutable. An invalid value is reported only on access, because the model may not use the
/// variable.
class DataVariable {
 public:
  DataVariable(VariableSource source, std::vector<double> values);

  /// Selects `rows` along the first dimension of `parent`.
  DataVariable(const DataVariable& parent, const std::vector<std::uint32_t>& rows);

  [[nodiscard]] const VariableSource& get_source() const { return *source_; }

  /// Elements may be `missing_value`.
  [[nodiscard]] const Array& get_array() const { return array_; }

  [[nodiscard]] bool has_numbers() const {
    return source_->error_message.empty() && !first_missing_index_;
  }
  /// Throws InputError if the variable has a structural error.
  void require_valid() const;
  /// Also throws InputError if an element is `missing_value`.
  void require_numbers() const;

  [[nodiscard]] std::string_view get_text(std::size_t element) const;

  /// Prefixes `reason` with the source location of `element`.
  [[noreturn]] void throw_input_error(std::size_t element, std::string_view reason) const;

 private:
  [[nodiscard]] std::size_t get_source_index(std::size_t element) const;

  std::shared_ptr<const VariableSource> source_;
  Array array_;
  std::vector<std::size_t> source_indices_;  ///< Empty unless rows were selected.
  std::optional<std::size_t> first_missing_index_;
};

}  // namespace hastings::data_files
