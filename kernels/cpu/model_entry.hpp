// Instantiates a model for the CPU.
#pragma once

#include <hastings/kernels/cpu/inspection_entry.hpp>

namespace hastings::kernels {

template <class Model, Path path, class T>
struct TileEntry {
#ifdef HASTINGS_NO_LANES
  using Lanes = math::Scalar<T>;
#else
  using Lanes =
      typename math::Conditional<path == Path::lanes, math::Lanes<T>, math::Scalar<T> >::Type;
#endif
  using Real = typename math::Conditional<path == Path::plain, double, Lanes>::Type;
  using Rows = StridedSpan<Real, T>;

  template <bool emits_quantities>
  static HASTINGS_INLINE auto make_policy(const Tile<T>& tile, T* x, T* output) {
    return BoundPolicy<Real, T, BindingTable, Rows, path, HasProposal<Model>, emits_quantities>{
        tile.layout,
        tile.data_views,
        {x, tile.lane_count, tile.layout.dimension},
        {tile.scratch, Lanes::lanes, tile.layout.parameter_count},
        {output, tile.lane_count, tile.layout.accumulator_count}};
  }

  static const Model& get_model(const Tile<T>& tile) {
    return *static_cast<const Model*>(tile.model);
  }

  // Flattened, so that the context stays in registers and invariant terms are hoisted out of the
  // model's loops.
  __attribute__((flatten)) static void compute_density(const Tile<T>& tile, T* x, T* prior,
                                                       T* likelihood) {
    for (int lane = 0; lane < tile.active_lane_count; lane += Lanes::lanes) {
      const auto result =
          evaluate_model(get_model(tile), make_policy<false>(tile, x + lane, nullptr));
      math::store(prior + lane, result.prior);
      math::store(likelihood + lane, result.likelihood);
    }
  }

  __attribute__((flatten)) static void compute_quantities(const Tile<T>& tile, T* x, T* output) {
    for (int lane = 0; lane < tile.active_lane_count; lane += Lanes::lanes) {
      evaluate_model(get_model(tile), make_policy<true>(tile, x + lane, output + lane));
    }
  }

  __attribute__((flatten)) static void propose(const Tile<T>& tile, const StepAddress& address,
                                               T* from, T* to, T* log_hastings_ratio) {
    const int dimension = tile.layout.dimension;
    for (int lane = 0; lane < tile.active_lane_count; lane += Lanes::lanes) {
      const CounterRng<Lanes> counter(address.seed, address.population_index,
                                      address.first_chain + lane, address.step_index);
      math::store(log_hastings_ratio + lane,
                  run_user_proposal(get_model(tile), make_policy<false>(tile, from + lane, nullptr),
                                    counter, Rows{from + lane, tile.lane_count, dimension},
                                    Rows{to + lane, tile.lane_count, dimension},
                                    reinterpret_cast<Real*>(tile.scratch)));
    }
  }

  static TileFunctions<T> make_functions() {
    TileFunctions<T> functions{Lanes::lanes, compute_density, compute_quantities};
    if constexpr (HasProposal<Model>) functions.propose = propose;
    return functions;
  }
};

/// Returns the code of `model` without its `inspection`. `model` must outlive the result. Each of
/// `Precisions` is float or double.
template <Path path, class... Precisions, class Model>
HostCode make_sampling_code(const Model& model) {
  HostCode code;
  code.path = path;
  code.has_proposal = HasProposal<Model>;
  code.model = &model;
  if constexpr (math::OneOf<float, Precisions...>)
    code.f32 = TileEntry<Model, path, float>::make_functions();
  if constexpr (math::OneOf<double, Precisions...>)
    code.f64 = TileEntry<Model, path, double>::make_functions();
  return code;
}

/// Returns the complete code of a model that is compiled ahead of time. `Checks::conversions` is
/// not used, because it makes a few valid calls ambiguous.
template <Path path, class... Precisions, class Model>
HostCode make_host_code(const Model& model) {
  HostCode code = make_sampling_code<path, Precisions...>(model);
  code.inspection = make_inspection_functions<path, math::Checks::values>(model);
  return code;
}

}  // namespace hastings::kernels
