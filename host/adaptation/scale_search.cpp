#include "host/adaptation/scale_search.hpp"

#include <cmath>

#include "host/adaptation/adapters/random_walk.hpp"
#include "host/statistics/statistics.hpp"

namespace hastings {

void begin_scale_search(ChainSet& chains) {
  for (Proposal& proposal : chains.proposals) {
    RandomWalk& walk = *get_if<RandomWalk>(proposal);
    // The Robbins-Monro rule log s += 0.6 (accepted - 0.25). A periodic coordinate accepts any
    // scale, so it needs a smaller `max_scale` to keep its precision.
    walk.scale_search = {.accept_scale_factor = std::exp(0.45),
                         .reject_scale_factor = std::exp(-0.15),
                         .max_scale = walk.periodic_centres.empty() ? 1e12 : 1e3};
  }
}

bool is_searching_scale(const Proposal& proposal) {
  const auto* walk = get_if<RandomWalk>(proposal);
  return walk != nullptr && walk->scale_search.has_value();
}

void end_scale_search(ChainSet& chains, int level) {
  if (!is_searching_scale(chains.proposals[level])) return;
  std::vector scales(std::from_range, chains.storage.get_row(level, kernels::proposal_state_row));
  std::erase_if(scales, [](double scale) { return std::isnan(scale); });
  RandomWalk& walk = *get_if<RandomWalk>(chains.proposals[level]);
  if (!scales.empty()) walk.multiply_factor(select_quantile(scales, 0.5));
  walk.scale_search.reset();
}

}  // namespace hastings
