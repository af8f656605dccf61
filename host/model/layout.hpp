// A model's names and shapes, discovered by evaluating it on the host.
#pragma once

#include <hastings/data.hpp>
#include <hastings/kernels/cpu/host_code.hpp>
#include <hastings/result.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace hastings {

using kernels::u32;
using kernels::u64;
using math::DomainKind;

inline constexpr int max_parameter_count = 5'000;
inline constexpr int max_quantity_count = 20'000;
/// Counts parameters, reports and data arrays. The size of the perfect hash table is quadratic in
/// the number of names.
inline constexpr std::size_t max_name_count = 1'000;

struct LayoutEntry {
  /// Returns the number of coordinates in the unconstrained state.
  [[nodiscard]] int get_coordinate_count() const {
    return binding.size - (kind == DomainKind::simplex ? 1 : 0);
  }

  Variable variable;
  DomainKind kind = DomainKind::unbounded;
  kernels::VariableBinding binding;
};

/// Quantity indices cover the parameters' elements up to `parameter_count`, the reports' up to
/// `reported_count`, and an internal cosine and sine for each periodic element up to
/// `accumulator_count`.
struct Layout {
  [[nodiscard]] kernels::BindingTable get_binding_table() const;
  [[nodiscard]] const LayoutEntry* find_entry(std::string_view name) const;
  [[nodiscard]] const LayoutEntry& get_quantity_entry(int quantity) const;
  [[nodiscard]] std::string get_quantity_name(int quantity) const;
  /// Returns the parameter that `coordinate` of the state belongs to.
  [[nodiscard]] const LayoutEntry& get_coordinate_entry(int coordinate) const;
  [[nodiscard]] std::string get_coordinate_name(int coordinate) const;
  /// Returns true if `coordinate` is untransformed, and not a logarithm, a logit or an angle.
  [[nodiscard]] bool is_linear(int coordinate) const;
  [[nodiscard]] std::vector<Variable> get_variables() const;

  /// Returns the layout of the same model with its constrained values as the state.
  [[nodiscard]] Layout to_constrained_space() const;

  std::vector<LayoutEntry> entries;     ///< Parameters, then reports.
  std::vector<std::string> data_names;  ///< Data view i + 1 is data_names[i]; view 0 is empty.
  int dimension = 0;
  int parameter_count = 0;
  int reported_count = 0;
  int accumulator_count = 0;
  bool is_constrained_space = false;

  /// The storage and the hash function of `kernels::BindingTable`.
  std::vector<kernels::VariableBinding> bindings;
  u64 multiplier = 0;
  int shift = 0;
};

/// Throws ModelError if the model is invalid, and InputError if `data` does not match it or is
/// invalid for one of its distributions.
Layout discover_layout(const kernels::HostCode& code, const Data& data);

}  // namespace hastings
