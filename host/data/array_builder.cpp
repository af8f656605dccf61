#include "host/data/array_builder.hpp"

#include <format>
#include <utility>

namespace hastings::data_files {

ArrayBuilder::ArrayBuilder(std::string name, std::string file_name)
    : source_{.name = std::move(name), .file_name = std::move(file_name)} {}

void ArrayBuilder::begin_array() {
  if (indices_.size() == extents_.size()) {
    if (!values_.empty())
      mark_invalid(
          "expected a number, but found an array; all elements must have the same nesting depth");
    extents_.emplace_back();
  }
  indices_.push_back(0);
}

void ArrayBuilder::end_array() {
  const std::size_t length = indices_.back();
  indices_.pop_back();
  std::optional<std::size_t>& extent = extents_[indices_.size()];
  if (!extent) extent = length;
  if (length != *extent) {
    mark_invalid(std::format(
        "the length is {}, but earlier rows have {}; make the array rectangular", length, *extent));
  }
  increment_index();
}

void ArrayBuilder::add_value(double value, std::string_view text) {
  if (indices_.size() != extents_.size()) {
    mark_invalid(
        "expected an array, but found a scalar; all elements must have the same nesting depth");
  }
  values_.push_back(value);
  source_.cells.push_back(text);
  increment_index();
}

void ArrayBuilder::mark_invalid(std::string_view reason) {
  if (!source_.error_message.empty()) return;
  std::string element = source_.name;
  for (const std::size_t index : indices_) element += std::format("[{}]", index);
  source_.error_message = std::format("{}, {}: {}", source_.file_name, element, reason);
}

DataVariable ArrayBuilder::build_variable() && {
  if (!source_.error_message.empty()) return {std::move(source_), {}};
  for (const auto& extent : extents_) source_.shape.push_back(extent.value_or(0));
  return {std::move(source_), std::move(values_)};
}

void ArrayBuilder::increment_index() {
  if (!indices_.empty()) ++indices_.back();
}

}  // namespace hastings::data_files
