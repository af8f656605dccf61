#include "host/adaptation/tail_check.hpp"

#include <algorithm>
#include <cmath>

#include "host/adaptation/adapters/transport_mixture.hpp"
#include "host/statistics/statistics.hpp"

namespace hastings {

std::optional<ChainSet> make_tail_check_chains(const ChainSet& chains, int chain_count) {
  const auto* mixture = get_if<TransportMixture>(chains.proposals.back());
  if (chain_count == 0 || mixture == nullptr || !mixture->uses_independence_moves())
    return std::nullopt;
  ChainSet copies = chains.copy_posterior_chains(std::vector(chain_count, 0));
  get_if<TransportMixture>(copies.proposals.front())->cycle = {.independence_count =
                                                                   kernels::MoveCycle::length};
  // From a log density of -infinity, every proposal with a finite density is accepted.
  copies.storage.fill_row(kernels::prior_row, -infinity);
  return copies;
}

double estimate_weight_tail_index(const ChainSet& tail_check_chains) {
  const ChainStorage& storage = tail_check_chains.storage;
  std::vector<double> log_weights = storage.compute_log_densities(0, 1);
  std::ranges::transform(log_weights, storage.get_row(0, kernels::proposal_state_row),
                         log_weights.begin(), std::minus());
  std::erase_if(log_weights, [](double log_weight) { return !std::isfinite(log_weight); });
  return estimate_tail_index(std::move(log_weights));
}

}  // namespace hastings
