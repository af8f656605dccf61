#include "host/adaptation/superchains.hpp"

#include <algorithm>

#include "host/statistics/statistics.hpp"

namespace hastings {

void clone_chains(ChainSet& chains, std::span<const int> levels, std::span<const int> sources,
                  const SuperchainLayout& superchains, int chain_count) {
  std::vector<int> parents(chain_count);
  for (int chain = 0; chain < chain_count; ++chain)
    parents[chain] = sources[superchains.get_superchain_index(chain)];
  chains.storage = chains.storage.gather_chains(levels, parents);
  chains.superchains = superchains;
}

bool superchains_differ(const ChainSet& chains) {
  constexpr int max_tested_chains = 16384;
  constexpr double false_alarm_probability = 0.01;
  const ChainStorage& storage = chains.storage;
  const auto differs = [&](std::span<const double> values) {
    return has_superchain_effect(values.first(std::min(storage.chain_count, max_tested_chains)),
                                 chains.superchains, storage.dimension + 1,
                                 false_alarm_probability);
  };
  const int level = storage.get_posterior_level();
  for (int i = 0; i < storage.dimension; ++i) {
    if (differs(storage.get_coordinate(level, i))) return true;
  }
  return differs(storage.compute_log_densities(level, 1));
}

}  // namespace hastings
