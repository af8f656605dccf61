// The step on SIMD lanes. This file is compiled once for each instruction set, which HASTINGS_ISA
// names. It uses no function that the linker could share between those copies.
#include <hastings/kernels/cpu/tile_reducer.hpp>
#include <hastings/kernels/proposals/registry.hpp>
#include <hastings/kernels/replica_exchange.hpp>

namespace hastings::kernels {
namespace {

/// Presents the separately compiled model as the target of a tile.
template <class T>
class TileTarget {
  using Real = math::Lanes<T>;
  using Vector = StridedSpan<Real>;
  static constexpr int lanes = Real::lanes;

 public:
  explicit TileTarget(const TileJob<T>& job) : job_(job), reducer_(job) {
    // A model may skip the padding lanes, whose proposals are then rejected.
    math::store(priors_, Real(-infinity));
  }

  void finish() { reducer_.finish(); }

  [[nodiscard]] HASTINGS_INLINE Density<Real> compute_density(const Vector& x) const {
    job_.model.compute_density(job_.tile, x.data, priors_, likelihoods_);
    return {Real::load(priors_), Real::load(likelihoods_)};
  }

  [[nodiscard]] HASTINGS_INLINE Real propose(const Vector& from, const Vector& to,
                                             const CounterRng<Real>& counter) const {
    const StepAddress address{job_.seed, population_index, static_cast<u32>(job_.first_chain),
                              counter.step_index};
    job_.model.propose(job_.tile, address, from.data, to.data, log_hastings_ratios_);
    return Real::load(log_hastings_ratios_);
  }

  HASTINGS_INLINE void record_draw(const Vector& x, const Real& log_density) {
    reducer_.record_draw(x.data, log_density);
  }

  u32 population_index = 0;

 private:
  const TileJob<T>& job_;
  HASTINGS_ISA::TileReducer<T> reducer_;
  alignas(64) mutable T priors_[lanes];
  alignas(64) mutable T likelihoods_[lanes] = {};
  alignas(64) mutable T log_hastings_ratios_[lanes] = {};
};

template <Proposal P, class T>
__attribute__((flatten, noinline)) void run_level(const TileJob<T>& job, int level,
                                                  const StepRange& steps, TileTarget<T>& target) {
  using Real = math::Lanes<T>;
  target.population_index = job.populations[level].index;
  const auto statistics =
      run_steps<P, Real>(job.populations[level], job.first_chain, job.seed, steps, target,
                         Workspace<Real>(job.buffers.vectors, job.buffers.noise, Real::lanes,
                                         job.tile.layout.dimension));
  T accepted_counts[Real::lanes];
  T nan_counts[Real::lanes];
  statistics.accepted_count.store(accepted_counts);
  statistics.nan_count.store(nan_counts);
  for (int lane = 0; lane < job.tile.active_lane_count; ++lane) {
    job.buffers.counts[level].accepted_count += static_cast<u32>(accepted_counts[lane]);
    job.buffers.counts[level].nan_count += static_cast<u32>(nan_counts[lane]);
  }
}

template <class T, Proposal... P>
auto get_level_function(ProposalKind kind, TypeList<P...> /*proposals*/) {
  using Function = void (*)(const TileJob<T>&, int, const StepRange&, TileTarget<T>&);
  static constexpr Function functions[] = {run_level<P, T>...};
  return functions[static_cast<int>(kind)];
}

__attribute__((flatten, noinline)) void swap_lanes(const TemperatureLadder& ladder, int first_chain,
                                                   u64 seed, u64 step_index) {
  swap_replicas<math::Lanes<double>>(ladder, first_chain, seed, step_index);
}

template <class T>
void run_tile(const TileJob<T>& job) {
  const auto run = get_level_function<T>(job.proposal_kind, ProposalKernels{});
  const bool swaps = job.ladder.level_count > 0;
  TileTarget<T> target(job);
  for (StepRange rest = job.steps; rest.step_count > 0;) {
    const StepRange steps =
        rest.split_front(swaps ? count_steps_to_swap(rest.first_step) : rest.step_count);
    for (int level = 0; level < job.level_count; ++level)
      run(job, level, level + 1 == job.level_count ? steps : steps.without_draws(), target);
    if (!swaps || !swaps_before(rest.first_step)) continue;
    for (int lane = 0; lane < job.tile.active_lane_count; lane += math::Lanes<double>::lanes)
      swap_lanes(job.ladder, job.first_chain + lane, job.seed, rest.first_step);
  }
  target.finish();
}

__attribute__((flatten)) void evaluate_transport_mixture(
    const TransportMixtureParameters<double>& parameters, int dimension, int count, const double* x,
    float* z, double* log_density, double* vectors, float* noise) {
  using Real = math::Lanes<double>;
  for (int first = 0; first < count; first += Real::lanes) {
    Workspace<Real> workspace(vectors, noise, Real::lanes, dimension);
    const TransportMixtureMove<Real, Workspace<Real>> move(parameters, workspace);
    move.compute_log_q({const_cast<double*>(x) + first, count, dimension})
        .store(log_density + first);
    for (int i = 0; i < dimension; ++i) move.get_latent()[i].store(z + i * count + first);
  }
}

}  // namespace

namespace HASTINGS_ISA {
extern const CpuKernels table;
const CpuKernels table{math::Lanes<float>::lanes, run_tile<float>, run_tile<double>,
                       evaluate_transport_mixture};
}  // namespace HASTINGS_ISA

}  // namespace hastings::kernels
