#include "host/model/layout.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <format>
#include <hastings/error.hpp>
#include <memory>
#include <random>
#include <set>
#include <utility>

#include "host/model/bound_data.hpp"
#include "host/model/data_check.hpp"
#include "host/model/host_inspector.hpp"
#include "host/support/format.hpp"
#include "host/support/names.hpp"

namespace hastings {
namespace {

/// Searches for a perfect hash: tries random multipliers, and doubles the table after every
/// `attempts_per_size` failures.
void build_binding_table(Layout& layout) {
  std::vector<kernels::VariableBinding> bindings;
  bindings.reserve(layout.entries.size() + layout.data_names.size());
  for (const LayoutEntry& entry : layout.entries) bindings.push_back(entry.binding);
  for (std::size_t i = 0; i < layout.data_names.size(); ++i) {
    bindings.push_back(
        {kernels::Name(layout.data_names[i]).get_data_key(), 0, static_cast<int>(i) + 1});
  }
  constexpr int attempts_per_size = 64;
  // The seed is fixed, because the layout must be reproducible.
  std::mt19937_64 multiplier_rng;
  for (int attempt = 0;; ++attempt) {
    const int bit_count =
        static_cast<int>(std::bit_width(bindings.size())) + 1 + attempt / attempts_per_size;
    layout.multiplier = multiplier_rng() | 1;
    layout.shift = 64 - bit_count;
    layout.bindings.assign(std::size_t{1} << bit_count, {});
    const auto try_insert = [&](const kernels::VariableBinding& binding) {
      kernels::VariableBinding& bucket =
          layout.bindings[(binding.key * layout.multiplier) >> layout.shift];
      return std::exchange(bucket, binding).key == 0;
    };
    if (std::ranges::all_of(bindings, try_insert)) return;
  }
}

/// Only the first parameter is checked for reversed bounds, because later bounds may depend on
/// earlier parameters, and so be reversed at some points.
void check_bounds(const char* name, const kernels::Inspector::Declaration& declaration,
                  bool is_first) {
  const bool is_two_sided = declaration.kind == DomainKind::between ||
                            declaration.kind == DomainKind::integer ||
                            declaration.kind == DomainKind::periodic;
  if (is_two_sided && declaration.kind != DomainKind::between &&
      (std::isinf(declaration.lower) || std::isinf(declaration.upper))) {
    throw ModelError(
        std::format("parameter {} has an infinite bound; the bounds of integer(a, b) and "
                    "periodic(a, b) must be finite",
                    name));
  }
  if (is_two_sided && is_first && declaration.lower > declaration.upper) {
    throw ModelError(
        std::format("parameter {} has the bounds {} and {}; give the lower bound first", name,
                    format_number(declaration.lower), format_number(declaration.upper)));
  }
  if (declaration.kind == DomainKind::integer &&
      (declaration.lower != std::floor(declaration.lower) ||
       declaration.upper != std::floor(declaration.upper))) {
    throw ModelError(std::format("parameter {} is integer({}, {}); its bounds must be integers",
                                 name, format_number(declaration.lower),
                                 format_number(declaration.upper)));
  }
}

/// Adds each name to the layout when the model first uses it.
class LayoutBuilder final : public HostInspector {
 public:
  /// Fills `layout`, which must be empty.
  LayoutBuilder(const kernels::HostCode& code, const Data& data, Layout& layout)
      : HostInspector(code, data, layout.data_names), layout_(layout) {
    locates_errors = true;
    x = scratch_->point.data();
    values = scratch_->values.data();
  }

  /// Evaluates the model at a uniform random point in [-`radius`, `radius`) in every coordinate.
  void visit_point(double radius, std::mt19937_64& rng) {
    for (int i = 0; i < layout_.dimension; ++i) x[i] = radius * draw_signed_uniform(rng);
    declared_names_.clear();
    is_at_origin_ = radius == 0;
    evaluate_density();
  }

  void visit_proposal() {
    std::fill_n(std::ranges::copy(origin_values_, values).out, 2 * layout_.parameter_count, 0);
    evaluate_proposal(layout_.parameter_count, 0);
  }

  void finish_layout() {
    if (layout_.dimension == 0) {
      throw ModelError("the model declares no parameter; add one, as in m.parameter(\"x\")");
    }
    int next_quantity = layout_.parameter_count;
    for (auto& [entry, is_written] : reports_) {
      const auto missing = std::find(is_written.begin(), is_written.end(), false);
      if (missing != is_written.end()) {
        throw ModelError(
            std::format("the model never reports {}; report every index from 0",
                        get_element_name(entry.variable, missing - is_written.begin())));
      }
      entry.binding.first_quantity =
          std::exchange(next_quantity, next_quantity + entry.binding.size);
      layout_.entries.push_back(entry);
    }
    layout_.reported_count = next_quantity;
    if (next_quantity > max_quantity_count) throw make_quantity_limit_error();
    for (LayoutEntry& entry : layout_.entries) {
      if (entry.kind != DomainKind::periodic) continue;
      entry.binding.first_circular_quantity =
          std::exchange(next_quantity, next_quantity + 2 * entry.binding.size);
    }
    layout_.accumulator_count = next_quantity;
    build_binding_table(layout_);
  }

 private:
  /// Sized for the largest model. Only the elements in use are initialised, because every group of
  /// rows constructs a builder.
  struct ScratchBuffers {
    std::array<double, max_parameter_count> point;
    std::array<double, 3 * max_parameter_count> values;
  };

  struct Report {
    LayoutEntry entry;
    std::vector<bool> is_written;
  };

  kernels::DataView<double> bind_data(const char* name, bool is_scalar) override {
    const auto view = make_data_view(data_, name, is_scalar);
    auto& names = layout_.data_names;
    if (!std::ranges::contains(names, name)) {
      count_name(name);
      names.emplace_back(name);
    }
    return view;
  }

  kernels::VariableBinding bind_parameter(const char* name,
                                          const Declaration& declaration) override {
    if (!declared_names_.insert(name).second || find_report(name) != nullptr)
      throw make_duplicate_name_error(name);
    is_reporting_ = false;
    if (const LayoutEntry* existing = layout_.find_entry(name)) return existing->binding;
    count_name(name);

    const int min_size = declaration.kind == DomainKind::simplex ? 1 : 0;
    if (declaration.size < min_size ||
        declaration.size > max_parameter_count - layout_.parameter_count) {
      throw ModelError(
          std::format("parameter {} has {} elements; a model may have 1 to {} in total", name,
                      declaration.size, max_parameter_count));
    }
    if (is_at_origin_) check_bounds(name, declaration, layout_.entries.empty());
    const LayoutEntry entry{{name, static_cast<std::size_t>(declaration.size),
                             declaration.is_vector, false, declaration.kind == DomainKind::integer},
                            declaration.kind,
                            {kernels::Name(name).hash, declaration.size, layout_.dimension,
                             layout_.parameter_count, max_parameter_count}};
    std::fill_n(x + layout_.dimension, declaration.size, 0);
    std::fill_n(values + layout_.parameter_count, declaration.size, 0);
    origin_values_.resize(layout_.parameter_count + declaration.size);
    layout_.dimension += entry.get_coordinate_count();
    layout_.parameter_count += declaration.size;
    layout_.entries.push_back(entry);
    return entry.binding;
  }

  kernels::VariableBinding bind_report(const char* name, int i, bool is_vector) override {
    if (layout_.find_entry(name) != nullptr) throw make_duplicate_name_error(name);
    if (i < 0)
      throw ModelError(std::format("the model reports {}[{}]; indices start at 0", name, i));
    if (i >= max_quantity_count) throw make_quantity_limit_error();
    Report* existing = find_report(name);
    if (existing == nullptr) {
      count_name(name);
      existing = &reports_.emplace_back();
      existing->entry.variable = {name, 0, is_vector, true, false};
      existing->entry.binding.key = kernels::Name(name).hash;
    }
    if (existing->entry.variable.is_vector != is_vector) throw make_duplicate_name_error(name);
    existing->entry.binding.size = std::max(existing->entry.binding.size, i + 1);
    existing->entry.variable.size = existing->entry.binding.size;
    existing->is_written.resize(existing->entry.variable.size);
    if (existing->is_written[i] && is_at_origin_)
      throw make_duplicate_name_error(get_element_name(existing->entry.variable, i));
    existing->is_written[i] = true;
    is_reporting_ = true;
    return existing->entry.binding;
  }

  void emit_quantity(int quantity, double value) override {
    if (is_at_origin_ && !is_reporting_ && quantity < layout_.parameter_count)
      origin_values_[quantity] = value;
  }

  void count_name(const char* name) {
    if (++name_count_ <= max_name_count) return;
    throw ModelError(
        std::format("with {}, the model has more than {} names; put values in vectors, with "
                    "m.parameters(name, n), m.report(name, i, value) or one array of data",
                    name, max_name_count));
  }

  Report* find_report(std::string_view name) {
    const auto found = std::ranges::find_if(
        reports_, [&](const Report& report) { return report.entry.variable.name == name; });
    return found == reports_.end() ? nullptr : &*found;
  }

  static ModelError make_duplicate_name_error(std::string_view name) {
    return ModelError{std::format(
        "the model declares or reports {} twice; give each its own name, or use m.parameters(name, "
        "n) and m.report(name, i, value) for a vector",
        name)};
  }

  static ModelError make_quantity_limit_error() {
    return ModelError{
        std::format("the model has more than {} parameters and reported values; report fewer",
                    max_quantity_count)};
  }

  std::unique_ptr<ScratchBuffers> scratch_ = std::make_unique_for_overwrite<ScratchBuffers>();
  std::vector<double> origin_values_;
  Layout& layout_;
  std::vector<Report> reports_;
  std::set<std::string> declared_names_;
  std::size_t name_count_ = 0;
  bool is_at_origin_ = true;
  bool is_reporting_ = false;
};

}  // namespace

kernels::BindingTable Layout::get_binding_table() const {
  return {bindings.data(),   multiplier,          shift, dimension, parameter_count,
          accumulator_count, is_constrained_space};
}

const LayoutEntry* Layout::find_entry(std::string_view name) const {
  const auto found = std::ranges::find_if(
      entries, [&](const LayoutEntry& entry) { return entry.variable.name == name; });
  return found == entries.end() ? nullptr : &*found;
}

const LayoutEntry& Layout::get_quantity_entry(int quantity) const {
  return *std::ranges::partition_point(entries, [&](const LayoutEntry& entry) {
    return entry.binding.first_quantity + entry.binding.size <= quantity;
  });
}

std::string Layout::get_quantity_name(int quantity) const {
  const LayoutEntry& entry = get_quantity_entry(quantity);
  return get_element_name(entry.variable, quantity - entry.binding.first_quantity);
}

const LayoutEntry& Layout::get_coordinate_entry(int coordinate) const {
  if (is_constrained_space) return get_quantity_entry(coordinate);
  return *std::ranges::partition_point(entries, [&](const LayoutEntry& entry) {
    return !entry.variable.is_report &&
           entry.binding.first_index + entry.get_coordinate_count() <= coordinate;
  });
}

std::string Layout::get_coordinate_name(int coordinate) const {
  const LayoutEntry& entry = get_coordinate_entry(coordinate);
  return get_element_name(entry.variable, coordinate - entry.binding.first_index);
}

bool Layout::is_linear(int coordinate) const {
  const LayoutEntry& entry = get_coordinate_entry(coordinate);
  return is_constrained_space || entry.kind == DomainKind::unbounded ||
         (entry.kind == DomainKind::ordered && coordinate == entry.binding.first_index);
}

std::vector<Variable> Layout::get_variables() const {
  std::vector<Variable> variables;
  for (const LayoutEntry& entry : entries) {
    if (entry.binding.size > 0) variables.push_back(entry.variable);
  }
  return variables;
}

Layout Layout::to_constrained_space() const {
  Layout constrained = *this;
  constrained.is_constrained_space = true;
  constrained.dimension = parameter_count;
  for (LayoutEntry& entry : constrained.entries)
    entry.binding.first_index = entry.binding.first_quantity;
  build_binding_table(constrained);
  return constrained;
}

Layout discover_layout(const kernels::HostCode& code, const Data& data) try {
  Layout layout;
  LayoutBuilder builder(code, data, layout);
  // The seed is fixed, because the layout must be reproducible.
  std::mt19937_64 rng;
  builder.visit_point(0, rng);
  if (code.has_proposal) builder.visit_proposal();
  if (code.path != kernels::Path::lanes) {
    // Other points may take branches that use more names.
    constexpr int point_count = 24;
    constexpr double radius_step = 0.5;
    for (int i = 1; i <= point_count; ++i) builder.visit_point(i * radius_step, rng);
  }
  builder.finish_layout();
  check_data(code, layout, data);
  return layout;
} catch (const InspectionError& error) {
  throw ModelError(error.message);
}

}  // namespace hastings
