#include <algorithm>
#include <format>
#include <functional>
#include <hastings/data.hpp>
#include <hastings/error.hpp>
#include <ranges>
#include <set>
#include <utility>

#include "host/data/data_variable.hpp"
#include "host/data/json.hpp"
#include "host/data/table.hpp"
#include "host/data/text.hpp"
#include "host/data/text_file.hpp"
#include "host/support/format.hpp"

namespace hastings {
namespace data_files {
namespace {

using VariableMap = std::map<std::string, std::shared_ptr<const DataVariable>, std::less<>>;

/// Returns the exact match for `name`, or else its unique case-insensitive match, or else null.
const DataVariable* find_variable(const VariableMap& variables, std::string_view name) {
  if (const auto exact = variables.find(name); exact != variables.end()) return exact->second.get();
  const DataVariable* match = nullptr;
  for (const auto& [candidate, variable] : variables) {
    if (!equals_ignoring_case(candidate, name)) continue;
    if (match != nullptr) return nullptr;
    match = variable.get();
  }
  return match;
}

std::string format_available_names(const VariableMap& variables) {
  if (variables.empty()) return "no data were given";
  std::map<std::string, std::vector<std::string>> names_by_file;
  for (const auto& [name, variable] : variables) {
    names_by_file[variable->get_source().file_name].push_back(quote_text(name));
  }
  constexpr std::size_t max_listed_names = 100;
  std::vector<std::string> descriptions;
  for (auto& [file, names] : names_by_file) {
    if (names.size() > max_listed_names) {
      names[max_listed_names] = std::format("and {} more", names.size() - max_listed_names);
      names.resize(max_listed_names + 1);
    }
    descriptions.push_back(
        std::format("{} has {}", file.empty() ? "the data set" : file, join(names, ", ")));
  }
  return join(descriptions, "; ");
}

std::vector<DataVariable> read_variables(const TextFile& file) {
  return file.is_json() ? read_json(file, JsonRoot::object) : read_table(file);
}

}  // namespace
}  // namespace data_files

Data& Data::set(const std::string& name, double value) { return set(name, Array{{}, {value}}); }

Data& Data::set(const std::string& name, std::vector<double> values) {
  const std::size_t length = values.size();
  return set(name, Array{{length}, std::move(values)});
}

Data& Data::set(const std::string& name, Array array) {
  const std::size_t expected_size =
      std::ranges::fold_left(array.shape, std::size_t{1}, std::multiplies{});
  if (expected_size != array.values.size()) {
    throw InputError(std::format("{} has {} values, but its shape [{}] needs {}",
                                 data_files::quote_text(name), array.values.size(),
                                 join(array.shape, ", "), expected_size));
  }
  variables_[name] = std::make_shared<const data_files::DataVariable>(
      data_files::VariableSource{.name = name, .shape = std::move(array.shape)},
      std::move(array.values));
  return *this;
}

const Array& Data::array(std::string_view name) const {
  const data_files::DataVariable& variable = get_variable(name);
  variable.require_numbers();
  return variable.get_array();
}

bool Data::has_numbers(std::string_view name) const {
  const data_files::DataVariable* variable = data_files::find_variable(variables_, name);
  return variable != nullptr && variable->has_numbers();
}

std::vector<std::filesystem::path> Data::files() const {
  std::set<std::string_view> names;
  for (const auto& variable : std::views::values(variables_))
    names.insert(variable->get_source().file_name);
  names.erase("");
  return {names.begin(), names.end()};
}

std::vector<std::string> Data::names() const {
  return {std::from_range, std::views::keys(variables_)};
}

const data_files::DataVariable& Data::get_variable(std::string_view name) const {
  if (const auto* variable = data_files::find_variable(variables_, name)) return *variable;
  throw InputError(std::format("no column or array is named {}: {}", data_files::quote_text(name),
                               data_files::format_available_names(variables_)));
}

Data read_data(const std::vector<std::filesystem::path>& files) {
  Data data;
  for (const std::filesystem::path& path : files) {
    const data_files::TextFile file(path);
    for (data_files::DataVariable& variable : data_files::read_variables(file)) {
      auto& entry = data.variables_[variable.get_source().name];
      if (entry) {
        file.throw_input_error(std::format("{} is also in {}; remove or rename one",
                                           data_files::quote_text(entry->get_source().name),
                                           entry->get_source().file_name));
      }
      entry = std::make_shared<const data_files::DataVariable>(std::move(variable));
    }
  }
  return data;
}

}  // namespace hastings
