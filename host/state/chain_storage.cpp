#include "host/state/chain_storage.hpp"

#include <algorithm>

namespace hastings {

std::vector<double> ChainStorage::get_point(int level, int chain) const {
  std::vector<double> x(dimension);
  for (int i = 0; i < dimension; ++i) x[i] = get_coordinate(level, i)[chain];
  return x;
}

std::vector<double> ChainStorage::compute_log_densities(int level, double beta) const {
  std::vector<double> log_densities(chain_count);
  std::ranges::transform(
      get_row(level, kernels::prior_row), get_row(level, kernels::likelihood_row),
      log_densities.begin(), [beta](double prior, double likelihood) {
        return kernels::compute_tempered_log_density<double>({prior, likelihood}, beta);
      });
  return log_densities;
}

void ChainStorage::fill_row(StateRow row, double value) {
  for (int level = 0; level < level_count; ++level) std::ranges::fill(get_row(level, row), value);
}

void ChainStorage::copy_chain(int from_level, int from_chain, int to_level, int to_chain) {
  for (int row = 0; row < get_row_count(); ++row)
    get_row(to_level, row)[to_chain] = get_row(from_level, row)[from_chain];
}

ChainStorage ChainStorage::gather_chains(std::span<const int> levels,
                                         std::span<const int> chains) const {
  ChainStorage gathered(static_cast<int>(levels.size()), static_cast<int>(chains.size()),
                        dimension);
  for (int level = 0; level < gathered.level_count; ++level) {
    for (int row = 0; row < get_row_count(); ++row) {
      const auto source = get_row(levels[level], row);
      std::ranges::transform(chains, gathered.get_row(level, row).begin(),
                             [&](int chain) { return source[chain]; });
    }
  }
  return gathered;
}

}  // namespace hastings
