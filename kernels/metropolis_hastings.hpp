// The Metropolis-Hastings step, and the loop of steps that a GPU thread or a tile of SIMD lanes
// runs.
//
// A target has `compute_density(x)` and `record_draw(x, log_density)`. proposals/proposal.hpp
// defines what a proposal provides.
#pragma once

#include <hastings/kernels/proposals/proposal.hpp>
#include <hastings/kernels/step_range.hpp>

namespace hastings::kernels {

/// run_steps() allocates this many vectors besides the proposal's: the chain and the candidate.
inline constexpr int step_vector_count = 2;

/// Holds an input that all steps share. A copy tells the compiler that no store to the state
/// changes it, and a reference occupies no registers.
#ifdef __CUDA_ARCH__
template <class P, class T>
using StepInput = typename math::Conditional<P::reloads_inputs, const T&, T>::Type;
#else
template <class P, class T>
using StepInput = T;
#endif

/// Per-chain counters of one launch. On SIMD lanes they have the state's type, as its masks do.
template <class Real>
struct StepStatistics {
  /// A float is exact up to `StepRange::max_step_count`, and takes one register on a GPU.
  using Count = typename math::Conditional<math::NonSimd<Real>, Noise<Real>, Real>::Type;

  Count accepted_count = 0;
  Count nan_count = 0;
  Real holding_time;
  Real max_holding_time;
};

/// Accepts with probability min(1, f(x') q(x | x') / (f(x) q(x' | x))). A NaN `log_ratio` rejects.
template <class Real>
HASTINGS_INLINE auto is_accepted(const Real& log_uniform, const Real& log_ratio) {
  return log_uniform < log_ratio;
}

template <class Real, class Vector, class T, class Target, class Move, class Rng>
HASTINGS_INLINE void metropolis_hastings_step(Chain<Real, Vector>& chain, const Vector& candidate,
                                              T beta, const ReferenceDensity<T>& reference,
                                              const Target& target, Move& move, const Rng& rng,
                                              StepStatistics<Real>& statistics) {
  ProposalResult<Real> proposed = move.propose(chain, candidate, target, rng);
  proposed.density = reference.apply_to(proposed.density, candidate);
  const Real log_density = compute_tempered_log_density(proposed.density, beta);
  const auto accepted =
      is_accepted(math::convert<Real>(rng.get_log_uniform()),
                  log_density - compute_tempered_log_density(chain.density, beta) +
                      proposed.log_hastings_ratio);

  HASTINGS_UNROLL
  for (int i = 0; i < chain.x.size(); ++i)
    chain.x.set(i, select(accepted, candidate[i], chain.x[i]));
  chain.density = {select(accepted, proposed.density.prior, chain.density.prior),
                   select(accepted, proposed.density.likelihood, chain.density.likelihood)};
  move.update_state(accepted);

  statistics.accepted_count =
      select(accepted, statistics.accepted_count + 1, statistics.accepted_count);
  if (any(isnan(log_density))) statistics.nan_count += select(isnan(log_density), 1, 0);
  statistics.holding_time += 1;
  if (proposed.is_global) statistics.holding_time = select(accepted, 0, statistics.holding_time);
  statistics.max_holding_time = max(statistics.max_holding_time, statistics.holding_time);
}

template <class Real, class T>
HASTINGS_INLINE StridedSpan<Real, double> get_state_rows(const Population<T>& population,
                                                         int first_chain) {
  return {population.state + (first_chain - population.first_chain), population.stride, 0};
}

/// Advances the chains that one `Real` holds, starting at `first_chain`, through `steps`.
template <Proposal P, class Real, class T, class Target, class Workspace>
HASTINGS_INLINE StepStatistics<Real> run_steps(const Population<T>& population, int first_chain,
                                               u64 seed, StepRange steps, Target& target,
                                               Workspace workspace) {
  using Parameters = typename P::template Parameters<T>;
  const StepInput<P, Parameters> parameters =
      *static_cast<const Parameters*>(population.proposal_parameters);
  typename P::template Move<Real, Workspace> move(parameters, workspace);

  auto state = get_state_rows<Real>(population, first_chain);
  const StepInput<P, T> beta = population.beta;
  const auto reference =
      P::supports_reference_density ? population.reference : ReferenceDensity<T>{};
  const auto candidate = workspace.allocate_vector();
  Chain<Real, typename Workspace::Vector> chain{workspace.allocate_vector(),
                                                {state[prior_row], state[likelihood_row]}};
  HASTINGS_UNROLL
  for (int i = 0; i < chain.x.size(); ++i) chain.x.set(i, state[first_coordinate_row + i]);
  move.load_state(state[proposal_state_row], chain, target);

  StepStatistics<Real> statistics{0, 0, state[holding_time_row], state[max_holding_time_row]};
  auto rng = move.make_rng(CounterRng<Real>(seed, population.index, first_chain, steps.first_step),
                           chain.x.size());
  // A visibly constant high word lets the compiler hoist part of Philox out of the loop.
  const u64 high_word = steps.first_step >> 32 << 32;
  while (steps.step_count > 0) {
    // The inner loop writes no memory on a GPU, so the model's data can stay in registers.
    const u64 steps_before_draw = steps.first_retained - steps.first_step;
    const bool ends_with_draw = steps_before_draw < static_cast<u64>(steps.step_count);
    const int count = ends_with_draw ? static_cast<int>(steps_before_draw) + 1 : steps.step_count;
    auto low_word = static_cast<u32>(steps.first_step);
    for (int remaining = count; remaining > 0; --remaining, ++low_word) {
#ifdef __CUDA_ARCH__
      if constexpr (P::reloads_inputs) {
        // This barrier keeps loads and Philox's round keys from being hoisted out of the loop.
        asm volatile("" : "+l"(seed) : : "memory");
        rng = move.make_rng(CounterRng<Real>(seed, population.index, first_chain, high_word),
                            chain.x.size());
      }
#endif
      rng.begin_step(high_word | low_word);
      metropolis_hastings_step(chain, candidate, beta, reference, target, move, rng, statistics);
    }
    steps.first_step += count;
    steps.step_count -= count;
    if (ends_with_draw) {
      target.record_draw(chain.x, compute_tempered_log_density(chain.density, beta));
      steps.first_retained += steps.thin;
    }
  }

  // Reading `population` again frees the registers of the rows' addresses during the steps.
  state = get_state_rows<Real>(population, first_chain);
  HASTINGS_UNROLL
  for (int i = 0; i < chain.x.size(); ++i) state.set(first_coordinate_row + i, chain.x[i]);
  state.set(prior_row, chain.density.prior);
  state.set(likelihood_row, chain.density.likelihood);
  state.set(proposal_state_row, move.get_state());
  state.set(holding_time_row, statistics.holding_time);
  state.set(max_holding_time_row, statistics.max_holding_time);
  return statistics;
}

}  // namespace hastings::kernels
