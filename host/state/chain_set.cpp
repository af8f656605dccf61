#include "host/state/chain_set.hpp"

#include <algorithm>

namespace hastings {

ChainSet ChainSet::copy_posterior_chains(std::span<const int> chains) const {
  const int level = storage.get_posterior_level();
  return {.storage = storage.gather_chains({&level, 1}, chains),
          .proposals = {proposals.back()},
          .betas = {1}};
}

SampleSet ChainSet::collect_samples(int level) const {
  constexpr int max_count = 8192;
  const int count = std::min(storage.chain_count, max_count);
  SampleSet samples{
      count, storage.dimension, {}, storage.compute_log_densities(level, betas[level])};
  samples.log_densities.resize(count);
  for (int i = 0; i < storage.dimension; ++i)
    samples.values.append_range(storage.get_coordinate(level, i).first(count));
  return samples;
}

}  // namespace hastings
