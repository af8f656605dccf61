#include "host/output/draws_netcdf.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <numeric>
#include <set>
#include <span>

#include "host/output/netcdf_file.hpp"
#include "host/output/slabs.hpp"
#include "host/support/text.hpp"

namespace hastings {
namespace output {
namespace {

using Attributes = std::vector<std::pair<std::string, std::string>>;

/// Coordinates are written in chunks of this length, which bounds memory use.
constexpr std::size_t coordinates_per_write = 1 << 14;

/// netCDF forbids slashes, control characters, leading punctuation and a trailing space, and
/// allows 256 bytes, some of which are reserved here for suffixes.
std::string sanitize_netcdf_name(const std::string& name) {
  constexpr std::size_t max_byte_count = 200;
  std::string sanitized = make_printable(name);
  for (std::size_t character_count = max_byte_count; sanitized.size() > max_byte_count;
       --character_count) {
    sanitized.resize(get_first_characters(sanitized, character_count).size());
  }
  std::ranges::replace(sanitized, '/', '_');
  if (sanitized.empty() || sanitized.find_first_of(" !\"#$%&'()*+,-.:;<=>?@[\\]^`{|}~") == 0) {
    sanitized.insert(0, 1, '_');
  }
  if (sanitized.back() == ' ') sanitized.back() = '_';
  return sanitized;
}

/// Defines one netCDF group of a new file. Every dimension has a coordinate variable.
class GroupBuilder {
 public:
  GroupBuilder(NetcdfFile& file, const char* name, const StoredDraws& stored)
      : file_(file), group_id_(file.add_group(name)), is_grouped_(!stored.group_labels.empty()) {
    if (is_grouped_)
      leading_dimensions_.push_back(add_label_dimension("group", stored.group_labels));
    leading_dimensions_.push_back(add_index_dimension("chain", stored.chain_count));
    leading_dimensions_.push_back(add_index_dimension("draw", stored.draws_per_chain));
  }

  void add_variables(const std::vector<Variable>& variables) {
    for (const Variable& variable : variables) model_names_.insert(variable.name);
    for (const Variable& variable : variables) add_variable(variable);
  }

 private:
  void add_variable(const Variable& variable) {
    const std::string sanitized = sanitize_netcdf_name(variable.name);
    const bool keeps_name = sanitized == variable.name && !file_.has_variable(group_id_, sanitized);
    const std::string name = keeps_name ? sanitized : make_unique_name(sanitized);

    std::vector<int> dimensions = leading_dimensions_;
    if (variable.is_vector) {
      dimensions.push_back(add_index_dimension(make_unique_name(name + "_dim_0"), variable.size));
    }
    // ArviZ plots integer variables as discrete, but a report or a failed group may need NaN.
    const bool is_int64 = variable.is_integer && !variable.is_report && !is_grouped_;
    const auto netcdf_variable =
        file_.add_variable(group_id_, name, is_int64 ? NC_INT64 : NC_DOUBLE, dimensions);
    if (!keeps_name) file_.set_attribute(netcdf_variable, "long_name", variable.name);
  }

  /// Appends a numeric suffix to `base_name` if the file or the model already uses that name, so
  /// that no variable is stored under the name of another.
  [[nodiscard]] std::string make_unique_name(const std::string& base_name) const {
    std::string name = base_name;
    for (int suffix = 2; model_names_.contains(name) || file_.has_variable(group_id_, name);
         ++suffix) {
      name = base_name + "_" + std::to_string(suffix);
    }
    return name;
  }

  int add_index_dimension(const std::string& name, std::size_t length) {
    const int dimension = file_.add_dimension(group_id_, name, length);
    const auto coordinate = file_.add_variable(group_id_, name, NC_INT64, std::array{dimension});
    for (std::size_t first = 0; first < length; first += coordinates_per_write) {
      const std::size_t count = std::min(coordinates_per_write, length - first);
      std::vector<double> indices(count);
      std::iota(indices.begin(), indices.end(), static_cast<double>(first));
      file_.write_values(coordinate, &first, &count, indices.data());
    }
    return dimension;
  }

  int add_label_dimension(const std::string& name, const std::vector<std::string>& labels) {
    const int dimension = file_.add_dimension(group_id_, name, labels.size());
    const auto coordinate = file_.add_variable(group_id_, name, NC_STRING, std::array{dimension});
    for (std::size_t first = 0; first < labels.size(); first += coordinates_per_write) {
      std::vector<std::string> texts(std::min(coordinates_per_write, labels.size() - first));
      std::vector<const char*> pointers(texts.size());
      for (std::size_t i = 0; i < texts.size(); ++i) {
        texts[i] = make_printable(labels[first + i]);
        pointers[i] = texts[i].c_str();
      }
      file_.write_strings(coordinate, first, pointers);
    }
    return dimension;
  }

  NetcdfFile& file_;
  int group_id_;
  bool is_grouped_;
  std::vector<int> leading_dimensions_;
  std::set<std::string> model_names_;
};

void write_settings(NetcdfFile& file, int group, const Result& result, const StoredDraws& stored,
                    const Attributes& attributes) {
  const NetcdfVariable owner{group};
  file.set_attribute(owner, "inference_library", "hastings");
  file.set_attribute(owner, "backend", result.backend);
  file.set_attribute(owner, "precision", result.precision);
  file.set_attribute(owner, "proposal", result.proposal);
  file.set_attribute(owner, "seed", result.seed);
  file.set_attribute(owner, "chains", result.chains);
  file.set_attribute(owner, "thin", result.thin);
  file.set_attribute(owner, "chain_layout",
                     stored.draws_per_source_chain ? "concatenated" : "original");
  file.set_attribute(owner, "draws_per_source_chain",
                     stored.draws_per_source_chain.value_or(stored.draws_per_chain));
  if (stored.group_labels.empty()) {  // These values differ between groups.
    file.set_attribute(owner, "warmup", result.warmup);
    file.set_attribute(owner, "steps", result.steps);
    file.set_attribute(owner, "steps_per_draw", stored.steps_per_draw);
  }
  for (const auto& [name, value] : attributes) file.set_attribute(owner, name, value);
}

/// Writes one variable's `columns` of a slab, transposed from draw-major to chain-major.
void write_columns(NetcdfFile& file, NetcdfVariable variable, const Slab& slab, bool is_grouped,
                   Range columns, std::vector<double>& scratch) {
  if (columns.count == 0) return;
  scratch.resize(slab.values.size() / slab.column_count * columns.count);
  double* next = scratch.data();
  slab.for_each_row([&](std::size_t, std::size_t, std::size_t, std::span<const double> row) {
    for (const double value : row.subspan(columns.first, columns.count)) *next++ = value;
  });
  // netCDF reads one entry for each dimension that the variable has, so a scalar ignores the last.
  const std::array<std::size_t, 4> start{slab.groups.first, slab.chains.first, slab.draws.first, 0};
  const std::array count{slab.groups.count, slab.chains.count, slab.draws.count, columns.count};
  const std::size_t first_dimension = is_grouped ? 0 : 1;
  file.write_values(variable, &start[first_dimension], &count[first_dimension], scratch.data());
}

void write_draws(NetcdfFile& file, const Result& result, const StoredDraws& stored,
                 const FilePartition& partition) {
  const auto posterior = file.get_multidimensional_variables(file.get_group_id("posterior"));
  const auto sample_stats = file.get_multidimensional_variables(file.get_group_id("sample_stats"));
  const bool is_grouped = !stored.group_labels.empty();
  std::vector<double> scratch;
  for_each_slab(stored, partition, SlabShape::tiles, [&](const Slab& slab) {
    std::size_t column = 0;
    for (std::size_t i = 0; i < result.variables.size(); ++i) {
      const std::size_t size = result.variables[i].size;
      write_columns(file, posterior.at(i), slab, is_grouped, {column, size}, scratch);
      column += size;
    }
    for (const NetcdfVariable variable : sample_stats)
      write_columns(file, variable, slab, is_grouped, {column++, 1}, scratch);
  });
}

}  // namespace
}  // namespace output

void write_draws_netcdf(const std::filesystem::path& path, const Result& result,
                        const StoredDraws& stored, const FilePartition& partition,
                        const output::Attributes& attributes) {
  // netCDF is not thread-safe, even between files.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  output::NetcdfFile file(path, partition.creates_file);
  if (partition.creates_file) {
    output::GroupBuilder(file, "posterior", stored).add_variables(result.variables);
    output::GroupBuilder sample_stats(file, "sample_stats", stored);
    sample_stats.add_variables({{.name = "lp"}});
    if (stored.has_source_columns)
      sample_stats.add_variables({{.name = "source_chain"}, {.name = "step"}});
    for (const int group : {file.get_root_id(), file.get_group_id("posterior")}) {
      output::write_settings(file, group, result, stored, attributes);
    }
  }
  output::write_draws(file, result, stored, partition);
  file.close();
}

}  // namespace hastings
