// The replica swaps of parallel tempering, for the chains that one `Real` holds on each level.
#pragma once

#include <hastings/kernels/metropolis_hastings.hpp>
#include <hastings/kernels/temperature_ladder.hpp>

namespace hastings::kernels {

/// Even and odd pairs of levels alternate, so a replica keeps its direction along the ladder (Syed
/// et al., 2022). Each call also adds a term to the stepping-stone estimate of the evidence.
template <class Real>
HASTINGS_INLINE void swap_replicas(const TemperatureLadder& ladder, int first_chain, u64 seed,
                                   u64 step_index) {
  const auto get_state = [&](int level) {
    return StridedSpan<Real, double>{
        ladder.levels[level].state + (first_chain - ladder.first_chain), ladder.stride, 0};
  };
  const auto get_beta_gap = [&](int level) {
    return ladder.levels[level + 1].beta - ladder.levels[level].beta;
  };

  for (int level = 0; level + 1 < ladder.level_count; ++level) {
    const auto state = get_state(level);
    const Real weight = exp(get_beta_gap(level) *
                            (state[likelihood_row] - ladder.levels[level].log_likelihood_offset));
    state.set(importance_weight_sum_row,
              state[importance_weight_sum_row] + select(weight > 0, weight, 0));
  }

  for (int level = step_index / swap_period % 2; level + 1 < ladder.level_count; level += 2) {
    const auto hotter = get_state(level);
    const auto colder = get_state(level + 1);
    const CounterRng<Real> rng(seed, ladder.levels[level].population_index, first_chain,
                               step_index);
    const auto word = rng.generate_block(RandomStream::replica_swap, 0).x;
    const auto swapped =
        is_accepted(math::convert<Real>(rng.to_log_uniform(word)),
                    get_beta_gap(level) * (hotter[likelihood_row] - colder[likelihood_row]));
    if (!any(swapped)) continue;
    const auto swap_row = [&](int row) {
      const Real hot = hotter[row];
      const Real cold = colder[row];
      hotter.set(row, select(swapped, cold, hot));
      colder.set(row, select(swapped, hot, cold));
    };
    const auto reset_row = [&](int row, double value) {
      hotter.set(row, select(swapped, value, hotter[row]));
      colder.set(row, select(swapped, value, colder[row]));
    };
    swap_row(prior_row);
    swap_row(likelihood_row);
    swap_row(replica_direction_row);
    for (int i = 0; i < ladder.dimension; ++i) swap_row(first_coordinate_row + i);
    reset_row(proposal_state_row, not_a_number);
    reset_row(holding_time_row, 0);
    hotter.set(swap_count_row, hotter[swap_count_row] + select(swapped, 1, 0));
  }

  const auto prior = get_state(0);
  const auto posterior = get_state(ladder.level_count - 1);
  prior.set(round_trip_count_row,
            prior[round_trip_count_row] + select(prior[replica_direction_row] < 0, 1, 0));
  prior.set(replica_direction_row, 1);
  posterior.set(replica_direction_row,
                select(posterior[replica_direction_row] > 0, -1, posterior[replica_direction_row]));
}

}  // namespace hastings::kernels
