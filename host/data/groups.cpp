#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <format>
#include <hastings/data.hpp>
#include <hastings/error.hpp>
#include <ranges>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "host/data/data_variable.hpp"
#include "host/data/number_parsing.hpp"
#include "host/data/text.hpp"
#include "host/support/format.hpp"
#include "host/support/text.hpp"

namespace hastings {
namespace data_files {

struct Group {
  std::string label;
  std::vector<std::uint32_t> rows;
};

namespace {

/// Returns the source text of `row` if there is any, so that 007 and 19-digit identifiers keep
/// their digits. Otherwise formats the value.
std::string get_label(const DataVariable& key, std::size_t row) {
  const std::string_view text = key.get_text(row);
  const double value = key.get_array().values[row];
  if (!text.empty() || std::isnan(value)) return std::string(text);
  return format_number(value);
}

void check_label(const DataVariable& key, std::size_t row, std::string_view label) {
  if (is_missing(label)) {
    key.throw_input_error(row, "the group is missing; fill it in or remove the row");
  }
  if (escape_invalid_utf8(label) != label) {
    key.throw_input_error(row, std::format("{} is not UTF-8; save as UTF-8", quote_text(label)));
  }
}

/// Rejects distinct labels with equal numeric values, such as 1.1 and 1.10, which could denote
/// either one group or two.
void check_numeric_labels(const DataVariable& key, const std::vector<Group>& groups) {
  if (!key.has_numbers()) return;
  std::unordered_map<double, const Group*> groups_by_value;
  for (const Group& group : groups) {
    const double value = key.get_array().values[group.rows.front()];
    if (std::abs(value) >= exact_integer_limit) continue;
    const Group* first_group = groups_by_value.try_emplace(value, &group).first->second;
    if (first_group == &group) continue;
    key.throw_input_error(group.rows.front(),
                          std::format("{} and {} are the same number; use identical labels for one "
                                      "group, or add a letter for two groups",
                                      quote_text(group.label), quote_text(first_group->label)));
  }
}

std::vector<Group> find_groups(const DataVariable& key) {
  key.require_valid();
  if (key.get_array().shape.size() != 1 || key.get_array().values.empty()) {
    throw InputError(
        std::format("cannot group by {}: it must be a list with one label for each row",
                    quote_text(key.get_source().name)));
  }
  std::vector<Group> groups;
  std::unordered_map<std::string, std::size_t> group_indices_by_label;
  for (std::size_t row = 0; row < key.get_array().values.size(); ++row) {
    const auto [entry, is_new] =
        group_indices_by_label.try_emplace(get_label(key, row), groups.size());
    if (is_new) {
      check_label(key, row, entry->first);
      groups.push_back({entry->first, {}});
    }
    groups[entry->second].rows.push_back(static_cast<std::uint32_t>(row));
  }
  check_numeric_labels(key, groups);
  return groups;
}

bool is_in_same_table(const DataVariable& variable, const DataVariable& key) {
  const SharedLineNumbers& table = key.get_source().line_numbers;
  return table && variable.get_source().line_numbers == table;
}

bool has_same_row_count(const DataVariable& variable, const DataVariable& key) {
  const std::vector<std::size_t>& shape = variable.get_array().shape;
  return !shape.empty() && shape.front() == key.get_array().values.size();
}

void check_can_split(const DataVariable& variable, const DataVariable& key) {
  variable.require_valid();
  if (has_same_row_count(variable, key)) return;
  const std::vector<std::size_t>& shape = variable.get_array().shape;
  throw InputError(std::format(
      "--split names {}, which {}, but {} has {}; correct the data, or remove it from --split",
      quote_text(variable.get_source().name),
      shape.empty() ? "is a scalar" : "has " + format_count(shape.front(), "row"),
      quote_text(key.get_source().name), format_count(key.get_array().values.size(), "row")));
}

std::string quote_for_shell(std::string_view text) {
  const auto is_literal = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_.,-").contains(static_cast<char>(c));
  };
  if (std::ranges::all_of(text, is_literal)) return std::string(text);
  std::string quoted = "'";
  for (const char c : make_printable(text)) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

InputError make_missing_split_error(const DataVariable& key, std::vector<std::string> candidates) {
  const std::string& column = key.get_source().name;
  const std::string rows = format_count(key.get_array().values.size(), "row");
  std::erase(candidates, column);
  const std::string advice =
      candidates.empty()
          ? std::format(
                "No other array has its {}; correct the data, or split only the labels "
                "with --split {}",
                rows, quote_for_shell(column))
          : std::format(
                "The arrays with its {} are {}. Omit any that all groups share from "
                "--split {}",
                rows, join(candidates | std::views::transform(quote_text), ", "),
                quote_for_shell(join(candidates, ",")));
  return InputError{std::format(
      "{} is not a column of a CSV file, so --split (Options::split) must name the arrays to split "
      "by it. {}",
      quote_text(column), advice)};
}

}  // namespace
}  // namespace data_files

struct Groups::Index {
  Data full_data;
  std::unordered_set<const data_files::DataVariable*> split_variables;  ///< Owned by `full_data`.
  std::vector<data_files::Group> groups;
};

Groups::Groups(const Data& data, std::string_view column, const std::vector<std::string>& split) {
  const data_files::DataVariable& key = data.get_variable(column);
  Index index{data, {&key}, data_files::find_groups(key)};
  if (split.empty() && !key.get_source().line_numbers)
    throw data_files::make_missing_split_error(key, list_split_candidates(data, column));
  for (const auto& variable : std::views::values(data.variables_)) {
    if (data_files::is_in_same_table(*variable, key)) index.split_variables.insert(variable.get());
  }
  for (const std::string& name : split) {
    const data_files::DataVariable& variable = data.get_variable(name);
    data_files::check_can_split(variable, key);
    index.split_variables.insert(&variable);
  }
  index_ = std::make_shared<const Index>(std::move(index));
}

std::vector<std::string> Groups::list_split_candidates(const Data& data, std::string_view column) {
  const data_files::DataVariable& key = data.get_variable(column);
  if (key.get_source().line_numbers) return {};
  std::vector<std::string> names;
  for (const auto& [name, variable] : data.variables_) {
    if (variable->get_source().error_message.empty() &&
        data_files::has_same_row_count(*variable, key))
      names.push_back(name);
  }
  return names;
}

std::size_t Groups::size() const { return index_->groups.size(); }

const std::string& Groups::label(std::size_t group) const { return index_->groups.at(group).label; }

Data Groups::data(std::size_t group) const {
  const std::vector<std::uint32_t>& rows = index_->groups.at(group).rows;
  Data group_data = index_->full_data;
  for (auto& [name, variable] : group_data.variables_) {
    if (index_->split_variables.contains(variable.get())) {
      variable = std::make_shared<const data_files::DataVariable>(*variable, rows);
    }
  }
  return group_data;
}

}  // namespace hastings
