#include "host/compile/cuda_source.hpp"

#include <array>
#include <cmath>
#include <format>
#include <hastings/kernels/cuda/launch.hpp>
#include <hastings/kernels/proposals/registry.hpp>
#include <span>
#include <string_view>
#include <utility>

#include "host/model/bound_data.hpp"

namespace hastings {
namespace {

/// Larger extents stay run-time values, so that adding rows of data needs no new kernel.
constexpr int max_static_extent = 64;

/// Longer rows are padded and aligned; see `kernels::get_padded_row_length`.
constexpr int max_unpadded_column_count = 4;

/// This many blocks share the 65,536 registers of a multiprocessor at 128 per thread.
constexpr int register_limited_block_count = 65536 / 128 / kernels::threads_per_block;

struct KernelTraits {
  std::string_view name;
  int max_register_dimension;
  int max_register_limited_dimension;
  bool uses_curand_variates;
};

constexpr auto kernel_traits = []<class... P>(kernels::TypeList<P...>) {
  return std::array{KernelTraits{P::name, P::max_register_dimension,
                                 P::max_register_limited_dimension, P::uses_curand_variates}...};
}(kernels::ProposalKernels{});

/// Returns true for a small non-negative integer scalar, which is probably an extent.
bool is_static_extent(const kernels::DataView<double>& view) {
  const double value = view.exact[0];
  return view.size == 1 && value == std::floor(value) && value >= 0 && value <= max_static_extent;
}

/// Generates the constants that generate_view_overrides() refers to.
std::string generate_extent_constants(std::span<const kernels::DataView<double>> views) {
  std::string constants;
  for (std::size_t index = 1; index < views.size(); ++index) {
    if (!is_static_extent(views[index])) continue;
    constants += std::format("__device__ const double extent_{} = {};\n", index,
                             static_cast<int>(views[index].exact[0]));
  }
  return constants;
}

/// Generates statements that replace the members of data view `index` by constants where possible.
std::string generate_view_overrides(const kernels::DataView<double>& view, std::size_t index) {
  std::string statements;
  if (view.column_count <= max_static_extent)
    statements += std::format(" view.column_count = {};", view.column_count);
  if (view.row_count <= max_static_extent) {
    statements += std::format(" view.row_count = {};", view.row_count);
    statements += " view.size = view.row_count * view.column_count;";
    if (view.logs != nullptr) statements += " __builtin_assume(view.logs != nullptr);";
  }
  if (is_static_extent(view)) statements += std::format(" view.exact = &extent_{};", index);
  if (view.column_count > max_unpadded_column_count)
    statements +=
        " view.values = static_cast<const T*>(__builtin_assume_aligned(view.values, 16));";
  return statements;
}

std::string generate_data_view_getter(std::span<const kernels::DataView<double>> views) {
  std::string overrides;
  for (std::size_t index = 1; index < views.size(); ++index) {
    overrides += std::format("    if (index == {}) {{{} }}\n", index,
                             generate_view_overrides(views[index], index));
  }
  return std::format(R"(  template <class T>
  HASTINGS_INLINE DataView<T> get_data_view(const DataView<T>* data_views, int index) const {{
    DataView<T> view = data_views[index];
{}    return view;
  }}
)",
                     overrides);
}

std::string generate_binding_lookup(const Layout& layout) {
  std::string cases;
  for (const kernels::VariableBinding& binding : layout.bindings) {
    if (binding.key == 0) continue;
    cases += std::format("      case {0:#x}ULL: return {{{0:#x}ULL, {1}, {2}, {3}, {4}}};\n",
                         binding.key, binding.size, binding.first_index, binding.first_quantity,
                         binding.first_circular_quantity);
  }
  return std::format(R"(  HASTINGS_INLINE VariableBinding find(u64 key) const {{
    switch (key) {{
{}      default: return {{}};
    }}
  }}
)",
                     cases);
}

std::string generate_layout_constants(const Layout& layout) {
  return std::format(R"(  static constexpr bool is_static = true;
  static constexpr bool is_constrained_space = {};
  static constexpr int dimension = {};
  static constexpr int parameter_count = {};
  static constexpr int value_capacity = parameter_count;
  static constexpr int accumulator_count = {};
)",
                     layout.is_constrained_space, layout.dimension, layout.parameter_count,
                     layout.accumulator_count);
}

/// Generates `StaticLayout`, the compile-time counterpart of `kernels::BindingTable`.
std::string generate_static_layout(const Layout& layout, const BoundData* shared_data) {
  std::span<const kernels::DataView<double>> views;
  if (shared_data != nullptr) views = shared_data->get_views<double>();
  return std::format("{}\nstruct StaticLayout {{\n{}\n{}\n{}}};\n",
                     generate_extent_constants(views), generate_layout_constants(layout),
                     generate_binding_lookup(layout), generate_data_view_getter(views));
}

/// Generates the kernel's call of `kernels::run_thread`.
std::string generate_kernel_body(const KernelRequest& request, kernels::Path path,
                                 bool in_registers) {
  return std::format(
      "run_thread<FileModel, Path::{}, ProposalKernels::At<{}>, StaticLayout, {}>"
      "(launch, get_thread_index());",
      path == kernels::Path::lanes ? "lanes" : "scalar", std::to_underlying(request.proposal_kind),
      in_registers ? request.layout.dimension : 0);
}

}  // namespace

CudaSource generate_cuda_source(const KernelRequest& request, kernels::Path path,
                                bool may_limit_registers) {
  const KernelTraits& traits = kernel_traits.at(std::to_underlying(request.proposal_kind));
  const bool is_single_precision = request.precision == Precision::f32;

  CudaSource source;
  source.kernel_name =
      std::format("hastings_{}_{}", traits.name, is_single_precision ? "f32" : "f64");
  source.in_registers = request.layout.dimension <= traits.max_register_dimension;
  source.is_register_limited =
      may_limit_registers && request.layout.dimension <= traits.max_register_limited_dimension;
  const std::string kernel = std::format(
      R"(extern "C" __global__ void __launch_bounds__(threads_per_block, {}) {}(const Launch<{}> launch) {{
  {}
}}
)",
      source.is_register_limited ? register_limited_block_count : 1, source.kernel_name,
      is_single_precision ? "float" : "double",
      generate_kernel_body(request, path, source.in_registers));
  source.text = std::format(R"({}#include <hastings/kernels/cuda/step_entry.hpp>
#include <hastings/kernels/model/model_file.hpp>

namespace hastings::kernels {{
{}
{}
}}  // namespace hastings::kernels
)",
                            traits.uses_curand_variates && !is_single_precision
                                ? "#define HASTINGS_CURAND_VARIATES\n"
                                : "",
                            generate_static_layout(request.layout, request.shared_data), kernel);
  return source;
}

}  // namespace hastings
