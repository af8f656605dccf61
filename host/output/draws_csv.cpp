#include "host/output/draws_csv.hpp"

#include <algorithm>
#include <format>
#include <iterator>
#include <set>

#include "host/output/csv_cells.hpp"
#include "host/output/slabs.hpp"
#include "host/support/checked_file.hpp"

namespace hastings {
namespace output {
namespace {

/// Returns the index that identifies a group in a column name. The prefix stops R from reading a
/// numeric `label` as a position, and characters that delimit indices are percent-encoded.
std::string format_group_index(std::string_view label) {
  constexpr std::string_view encoded_characters = "%,[]";
  std::string index = "group=";
  for (const char character : label) {
    if (encoded_characters.contains(character)) {
      index += std::format("%{:02X}", static_cast<int>(character));
    } else {
      index += character;
    }
  }
  return index;
}

/// `element` counts from 0. `group_index` is empty if there are no groups.
std::string format_column_name(const Variable& variable, std::size_t element,
                               std::string group_index) {
  std::string indices = std::move(group_index);
  if (variable.is_vector) indices += (indices.empty() ? "" : ",") + std::to_string(element + 1);
  return indices.empty() ? variable.name : std::format("{}[{}]", variable.name, indices);
}

/// Returns `variables` and then the log density, renamed so that no two columns have the same name.
std::vector<Variable> get_column_variables(std::vector<Variable> variables) {
  const Variable log_density{.name = "lp__"};
  std::set<std::string> reserved_names{".chain", ".iteration", ".draw", log_density.name};
  std::set<std::string> model_names;
  for (const Variable& variable : variables) {
    model_names.insert(variable.name);
    for (std::size_t i = 0; variable.is_vector && i < variable.size; ++i)
      reserved_names.insert(format_column_name(variable, i, ""));
  }
  for (Variable& variable : variables) {
    if (!reserved_names.contains(variable.name)) continue;
    while (!model_names.insert(variable.name).second) variable.name += '_';
  }
  variables.push_back(log_density);
  return variables;
}

std::string format_draws_csv_header(const Result& result, const StoredDraws& stored) {
  const std::vector<Variable> variables = get_column_variables(result.variables);
  std::string header = ".chain,.iteration,.draw";
  const auto append_columns = [&](const std::string& group_index) {
    for (const Variable& variable : variables) {
      for (std::size_t i = 0; i < variable.size; ++i)
        header += "," + format_csv_text(format_column_name(variable, i, group_index));
    }
  };
  if (stored.group_labels.empty()) append_columns("");
  for (const std::string& label : stored.group_labels) append_columns(format_group_index(label));
  return header + "\n";
}

/// Returns a view without groups, whose columns are those of each group of `stored` in turn, except
/// for the source columns. `stored` must outlive it.
StoredDraws pivot_groups_to_columns(const StoredDraws& stored) {
  if (stored.group_labels.empty()) return stored;
  const std::size_t group_count = stored.group_labels.size();
  const std::size_t width =
      stored.column_count - (stored.has_source_columns ? source_column_count : 0);
  const auto read = [&stored, group_count, width](std::size_t /*group*/, Range chains, Range draws,
                                                  std::span<double> values) {
    const std::size_t row_count = chains.count * draws.count;
    std::vector<double> block(row_count * stored.column_count);
    for (std::size_t group = 0; group < group_count; ++group) {
      stored.read(group, chains, draws, block);
      for (std::size_t row = 0; row < row_count; ++row) {
        std::copy_n(&block[row * stored.column_count], width,
                    &values[(row * group_count + group) * width]);
      }
    }
  };
  return {{}, stored.chain_count, stored.draws_per_chain, group_count * width, 0, read};
}

}  // namespace
}  // namespace output

void write_draws_csv(const std::filesystem::path& path, const Result& result,
                     const StoredDraws& stored, const FilePartition& partition) {
  CheckedFile file(path,
                   partition.creates_file ? CheckedFile::Mode::replace : CheckedFile::Mode::append);
  if (partition.creates_file) file.write(output::format_draws_csv_header(result, stored));

  std::string line;
  const auto write_row = [&](std::size_t /*group*/, std::size_t chain, std::size_t draw,
                             std::span<const double> row) {
    line.clear();
    std::format_to(std::back_inserter(line), "{},{},{}", chain + 1, draw + 1,
                   chain * stored.draws_per_chain + draw + 1);
    for (const double value : row) output::append_csv_number(line, value);
    line += '\n';
    file.write(line);
  };
  output::for_each_slab(output::pivot_groups_to_columns(stored), {.chains = partition.chains},
                        output::SlabShape::sequential,
                        [&](const output::Slab& slab) { slab.for_each_row(write_row); });
  file.close();
}

}  // namespace hastings
