// The description of a temperature ladder that replica swaps receive, and the schedule of swaps.
#pragma once

#include <hastings/kernels/chain_state.hpp>

namespace hastings::kernels {

/// Replicas swap before each step whose index is a multiple of this.
inline constexpr int swap_period = 2;

/// Returns the number of steps from `step_index` to the next swap, which is at least 1.
HASTINGS_INLINE int count_steps_to_swap(u64 step_index) {
  return swap_period - static_cast<int>(step_index % swap_period);
}

HASTINGS_INLINE bool swaps_before(u64 step_index) { return step_index % swap_period == 0; }

struct TemperatureLevel {
  u32 population_index = 0;
  double* state = nullptr;
  double beta = 0;
  /// Subtracted from log likelihoods before exponentiation, so that weights do not overflow.
  double log_likelihood_offset = 0;
};

/// Level 0 is the prior, and the last level is the posterior.
struct TemperatureLadder {
  const TemperatureLevel* levels = nullptr;
  int level_count = 0;  ///< Zero if replicas do not swap.
  int stride = 0;
  int dimension = 0;
  int first_chain = 0;  ///< The index of the chain in column 0 of each level's state.
};

}  // namespace hastings::kernels
