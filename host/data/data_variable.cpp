#include "host/data/data_variable.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <hastings/error.hpp>
#include <utility>

#include "host/data/number_parsing.hpp"

namespace hastings::data_files {
namespace {

std::optional<std::size_t> find_first_missing(const std::vector<double>& values) {
  const auto found = std::ranges::find_if(values, [](double value) { return std::isnan(value); });
  if (found == values.end()) return std::nullopt;
  return found - values.begin();
}

std::string format_location(const VariableSource& source, std::size_t index) {
  if (source.line_numbers) {
    return std::format("{}, line {}, column {} ({})", source.file_name,
                       (*source.line_numbers)[index], source.column_number,
                       quote_text(source.name));
  }
  std::string subscripts;
  for (std::size_t axis = source.shape.size(); axis-- > 0;) {
    subscripts.insert(0, std::format("[{}]", index % source.shape[axis]));
    index /= source.shape[axis];
  }
  return std::format("{}, {}{}", source.file_name.empty() ? "data" : source.file_name, source.name,
                     subscripts);
}

}  // namespace

DataVariable::DataVariable(VariableSource source, std::vector<double> values)
    : source_(std::make_shared<const VariableSource>(std::move(source))),
      array_{source_->shape, std::move(values)},
      first_missing_index_(find_first_missing(array_.values)) {}

DataVariable::DataVariable(const DataVariable& parent, const std::vector<std::uint32_t>& rows)
    : source_(parent.source_), array_{parent.array_.shape, {}} {
  const std::size_t row_size = parent.array_.values.size() / parent.array_.shape.front();
  array_.shape.front() = rows.size();
  array_.values.reserve(rows.size() * row_size);
  source_indices_.reserve(rows.size() * row_size);
  for (const std::size_t row : rows) {
    for (std::size_t element = row * row_size; element < (row + 1) * row_size; ++element) {
      array_.values.push_back(parent.array_.values[element]);
      source_indices_.push_back(parent.get_source_index(element));
    }
  }
  first_missing_index_ = find_first_missing(array_.values);
}

void DataVariable::require_valid() const {
  if (!source_->error_message.empty()) throw InputError(source_->error_message);
}

void DataVariable::require_numbers() const {
  require_valid();
  if (!first_missing_index_) return;
  const std::string_view cell = get_text(*first_missing_index_);
  const bool is_json_string = !source_->line_numbers && is_number(cell);
  throw_input_error(*first_missing_index_,
                    is_json_string
                        ? std::format("{} is text; write it without quotes", quote_text(cell))
                        : describe_parse_error(cell));
}

std::string_view DataVariable::get_text(std::size_t element) const {
  return source_->cells[get_source_index(element)];
}

void DataVariable::throw_input_error(std::size_t element, std::string_view reason) const {
  throw InputError(
      std::format("{}: {}", format_location(*source_, get_source_index(element)), reason));
}

std::size_t DataVariable::get_source_index(std::size_t element) const {
  return source_indices_.empty() ? element : source_indices_[element];
}

}  // namespace hastings::data_files
