#include "host/data/json.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "host/data/array_builder.hpp"
#include "host/data/limits.hpp"
#include "host/data/number_parsing.hpp"

namespace hastings::data_files {
namespace {

/// Valid JSON, and the offsets in it of the quotes that the file does not have.
struct QuotedText {
  std::string text;
  std::vector<std::size_t> inserted_offsets;
};

/// Puts quotes around the literals that Stan, R and Python write and JSON does not allow.
QuotedText quote_non_finite_literals(std::string_view original) {
  constexpr auto literals =
      std::to_array<std::string_view>({"Infinity", "Inf", "inf", "NaN", "nan", "NA"});
  QuotedText quoted;
  quoted.text.reserve(original.size());
  std::size_t copied_size = 0;
  const auto insert_quote = [&](std::size_t offset) {
    quoted.text.append(original.substr(copied_size, offset - copied_size));
    copied_size = offset;
    quoted.inserted_offsets.push_back(quoted.text.size());
    quoted.text.push_back('"');
  };
  bool in_string = false;
  for (std::size_t i = 0; i < original.size(); ++i) {
    const char c = original[i];
    if (c == '"') in_string = !in_string;
    if (c == '\\') ++i;
    if (in_string || c < 'I') continue;
    const auto* literal = std::ranges::find_if(
        literals, [&](std::string_view text) { return original.substr(i).starts_with(text); });
    if (literal == literals.end()) continue;
    const bool has_sign = i > 0 && (original[i - 1] == '-' || original[i - 1] == '+');
    insert_quote(has_sign ? i - 1 : i);
    insert_quote(i + literal->size());
    i += literal->size() - 1;
  }
  quoted.text.append(original.substr(copied_size));
  return quoted;
}

double parse_string_value(std::string_view text) {
  const double value = parse_number(text, DecimalMark::point).value_or(missing_value);
  return std::isinf(value) ? value : missing_value;
}

/// Strips the error code, the position and the quoted input from the exception message `what`.
std::string_view extract_parser_message(std::string_view what) {
  for (const std::string_view delimiter : {"] ", " - "}) {
    if (const std::size_t offset = what.find(delimiter); offset != std::string_view::npos) {
      what.remove_prefix(offset + delimiter.size());
    }
  }
  constexpr std::size_t max_message_length = 120;
  return what.substr(0, std::min(what.find("; last read"), max_message_length));
}

/// Builds no document tree, so it rejects nesting beyond `max_nesting_depth` immediately.
class JsonSaxHandler final : public nlohmann::json::json_sax_t {
 public:
  JsonSaxHandler(const TextFile& file, JsonRoot root, std::span<const std::size_t> inserted_offsets)
      : file_(file), root_(root), inserted_offsets_(inserted_offsets) {}

  bool null() override { return add_value(missing_value, "null"); }
  bool boolean(bool value) override { return add_value(value ? 1 : 0, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add_integer(value); }
  bool number_unsigned(number_unsigned_t value) override { return add_integer(value); }
  bool number_float(double value, const string_t& /*text*/) override {
    return add_value(value, {});
  }
  bool string(string_t& text) override {
    return add_value(parse_string_value(text), trim_whitespace(text));
  }
  bool binary(binary_t& /*bytes*/) override { return add_value(missing_value, {}); }

  bool start_object(std::size_t /*size*/) override {
    if (builder_)
      builder_->mark_invalid("an object cannot be data; give each array a name of its own");
    return enter_container();
  }

  bool key(string_t& name) override {
    if (depth_ > 1) return true;
    if (!names_.insert(name).second) {
      file_.throw_input_error(
          std::format("{} is given twice; remove or rename one", quote_text(name)));
    }
    if (names_.size() > max_columns) {
      file_.throw_input_error(
          std::format("the limit is {} names; combine values into arrays", max_columns));
    }
    finish_variable();
    builder_.emplace(name, file_.get_name());
    return true;
  }

  bool end_object() override { return leave_container(); }

  bool start_array(std::size_t /*size*/) override {
    if (depth_ == 0 && root_ == JsonRoot::object_or_array)
      builder_.emplace("matrix", file_.get_name());
    get_builder().begin_array();
    return enter_container();
  }

  bool end_array() override {
    get_builder().end_array();
    return leave_container();
  }

  bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::size_t offset = bytes_read - 1;
    const std::size_t inserted_count =
        std::ranges::lower_bound(inserted_offsets_, offset) - inserted_offsets_.begin();
    const std::string_view parsed_text = file_.get_text().substr(0, offset - inserted_count);
    const std::size_t line_start = parsed_text.rfind('\n') + 1;
    file_.throw_input_error(
        std::ranges::count(parsed_text, '\n') + 1, parsed_text.size() - line_start + 1,
        std::format("this is not valid JSON: {}", extract_parser_message(error.what())));
  }

  std::vector<DataVariable> release_variables() && {
    finish_variable();
    return std::move(variables_);
  }

 private:
  ArrayBuilder& get_builder() {
    if (!builder_)
      file_.throw_input_error(R"(JSON data must be one object, such as {"y": [1.5, 2]})");
    return *builder_;
  }

  bool add_value(double value, std::string_view text) {
    file_.check_value_count(++value_count_);
    get_builder().add_value(value, text);
    return true;
  }

  /// Stores the digits of `integer` from `exact_integer_limit` upwards, so that long identifiers
  /// that round to the same double remain distinct group labels.
  template <class Integer>
  bool add_integer(Integer integer) {
    const auto value = static_cast<double>(integer);
    return add_value(value, std::abs(value) < exact_integer_limit ? "" : std::to_string(integer));
  }

  bool enter_container() {
    if (depth_++ > max_nesting_depth) {
      file_.throw_input_error(
          std::format("the limit is {} levels of nesting; flatten the data", max_nesting_depth));
    }
    return true;
  }

  bool leave_container() {
    --depth_;
    return true;
  }

  void finish_variable() {
    if (builder_) variables_.push_back(std::move(*builder_).build_variable());
  }

  const TextFile& file_;
  JsonRoot root_;
  std::span<const std::size_t> inserted_offsets_;
  std::size_t depth_ = 0;
  std::size_t value_count_ = 0;
  std::set<std::string> names_;
  std::optional<ArrayBuilder> builder_;
  std::vector<DataVariable> variables_;
};

}  // namespace

std::vector<DataVariable> read_json(const TextFile& file, JsonRoot root) {
  const QuotedText quoted = quote_non_finite_literals(file.get_text());
  JsonSaxHandler handler(file, root, quoted.inserted_offsets);
  nlohmann::json::sax_parse(quoted.text, &handler);
  return std::move(handler).release_variables();
}

}  // namespace hastings::data_files
