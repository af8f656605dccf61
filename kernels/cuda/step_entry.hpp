// Instantiates a model for a GPU: each thread advances one chain through many steps.
#pragma once

#include <hastings/kernels/cuda/launch.hpp>
#include <hastings/kernels/model/user_proposal.hpp>
#include <hastings/kernels/proposals/registry.hpp>

namespace hastings::kernels {

/// Registers cannot be indexed at run time, so this finds an element by a linear scan.
template <class Real, int fixed_size>
struct ScannedSpan : StridedSpan<Real, typename Real::Value, fixed_size> {
  using Base = StridedSpan<Real, typename Real::Value, fixed_size>;

  HASTINGS_INLINE Real operator[](int i) const {
    Real value = 0;
    HASTINGS_UNROLL
    for (int k = 0; k < fixed_size; ++k) value = select(i == k, Base::operator[](k), value);
    return value;
  }
  HASTINGS_INLINE void set(int i, const Real& value) const {
    HASTINGS_UNROLL
    for (int k = 0; k < fixed_size; ++k) Base::set(k, select(i == k, value, Base::operator[](k)));
  }
};

/// Presents the model as one thread's target. `Layout` is `BindingTable`, or a generated type with
/// the same members as constants.
template <class Model, Path path, class T, class Layout, int dimension>
struct ThreadTarget {
  using Real = math::Scalar<T>;
  using Vector = StridedSpan<Real, T, dimension>;
  using Store = typename math::Conditional<(dimension > 0 && !Layout::is_static),
                                           ScannedSpan<Real, dimension>, Vector>::Type;

  template <bool emits>
  [[nodiscard]] HASTINGS_INLINE auto make_policy(const Vector& x) const {
    return BoundPolicy<Real, T, Layout, Store, path, HasProposal<Model>, emits>{
        layout, data_views, Store{x}, Store{values}, next_draw};
  }

  [[nodiscard]] HASTINGS_INLINE Density<Real> compute_density(const Vector& x) const {
    return evaluate_model(Model{}, make_policy<false>(x));
  }

  HASTINGS_INLINE void record_draw(const Vector& x, const Real& log_density) {
    evaluate_model(Model{}, make_policy<true>(x));
    next_draw.set(next_draw.size(), log_density);
    next_draw.data += (next_draw.size() + 1) * next_draw.stride;
  }

  [[nodiscard]] HASTINGS_INLINE Real propose(const Vector& from, const Vector& to,
                                             const CounterRng<Real>& counter) const {
    if constexpr (dimension > 0) {
      Real points[2 * dimension];
      return run_user_proposal(Model{}, make_policy<false>(from), counter, from, to, points);
    } else {
      return run_user_proposal(Model{}, make_policy<false>(from), counter, from, to, point_scratch);
    }
  }

  Layout layout;
  const DataView<T>* data_views;
  Vector values;  ///< Scratch for the constrained elements of parameter vectors.
  StridedSpan<Real, T> next_draw;
  Real* point_scratch;  ///< Two points for a user-defined proposal; null if `dimension` is nonzero.
};

/// Returns the number of elements of `Launch::scratch` that one thread of run_thread() uses.
HASTINGS_INLINE constexpr long long get_scratch_size(int dimension, int parameter_count) {
  return (workspace_capacity.vector_count + 2LL) * dimension + parameter_count;
}

/// The body of a kernel. With a nonzero `dimension` the chain stays in registers; with 0 it is in
/// the launch's scratch memory.
template <class Model, Path path, Proposal P, class Layout, int dimension, class T>
HASTINGS_INLINE void run_thread(const Launch<T>& launch, long long thread) {
  using Real = math::Scalar<T>;
  using Target = ThreadTarget<Model, path, T, Layout, dimension>;
  constexpr int vector_count = workspace_capacity.vector_count;
  if (thread >= launch.thread_count) return;
  const PopulationLaunchArgs<T>& args = launch.populations[thread / launch.threads_per_population];
  const int local_index = static_cast<int>(thread % launch.threads_per_population);
  if (local_index >= args.chain_count) return;

  Layout layout;
  if constexpr (!Layout::is_static) layout = launch.layout;
  const StridedSpan<Real, T> draws{args.draws + local_index, args.chain_count,
                                   layout.accumulator_count};
  const int chain = args.first_chain + local_index;
  const StepRange steps = launch.window.apply_to(args.steps);
  StepStatistics<Real> statistics;
  if constexpr (dimension > 0) {
    T vectors[vector_count * dimension];
    float noise[workspace_capacity.noise_vector_count * dimension] = {};
    T values[Layout::is_static ? Layout::value_capacity : dimension] = {};
    Target target{layout, args.population.data_views, {values, 1, dimension}, draws, nullptr};
    statistics = run_steps<P, Real>(args.population, chain, launch.seed, steps, target,
                                    Workspace<Real, dimension>(vectors, noise, 1, dimension));
  } else {
    const int d = layout.dimension;
    T* values = launch.scratch + launch.thread_count * vector_count * d;
    Real* points = reinterpret_cast<Real*>(values + launch.thread_count * layout.parameter_count) +
                   thread * 2 * d;
    Target target{layout,
                  args.population.data_views,
                  {values + thread, launch.thread_count, layout.parameter_count},
                  draws,
                  points};
    statistics = run_steps<P, Real>(
        args.population, chain, launch.seed, steps, target,
        Workspace<Real>(launch.scratch + thread, launch.noise + thread, launch.thread_count, d));
  }
  args.counts[local_index].accepted_count += static_cast<u32>(statistics.accepted_count);
  args.counts[local_index].nan_count += static_cast<u32>(statistics.nan_count);
}

#if defined(__CUDACC__) || defined(__global__)
__device__ __forceinline__ long long get_thread_index() {
  return static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
}

// A minimum of one block per multiprocessor stops ptxas from spilling registers to fit more.
template <class Model, Path path, class P, int dimension, class T>
__global__ void __launch_bounds__(threads_per_block, 1) advance_chains(const Launch<T> launch) {
  run_thread<Model, path, P, BindingTable, dimension>(launch, get_thread_index());
}

#ifndef __CUDACC_RTC__
/// Stores the address of the kernel of each proposal that `Model` supports in `table`, at the index
/// of the proposal's `ProposalKind`.
template <class Model, Path path, int dimension, class T, class... P>
void list_kernels(const void** table, TypeList<P...> /*proposals*/) {
  const auto add_kernel = [&]<class Listed>() {
    if constexpr (!Listed::needs_user_proposal || HasProposal<Model>) {
      table[ProposalKernels::index_of<Listed>] =
          reinterpret_cast<const void*>(advance_chains<Model, path, Listed, dimension, T>);
    }
  };
  (add_kernel.template operator()<P>(), ...);
}
#endif
#endif

}  // namespace hastings::kernels
