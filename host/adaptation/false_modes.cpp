#include "host/adaptation/false_modes.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "host/adaptation/roughness.hpp"
#include "host/statistics/statistics.hpp"

namespace hastings {
namespace {

/// Returns each chain's squared distance from the mean, in units of each coordinate's sd.
std::vector<double> compute_distances(const ChainStorage& storage, int chain_count) {
  std::vector<double> distances(chain_count);
  for (int i = 0; i < storage.dimension; ++i) {
    const auto values = storage.get_coordinate(storage.get_posterior_level(), i).first(chain_count);
    const auto [mean, variance] = compute_moments(values);
    if (!std::isnormal(variance)) continue;
    for (auto [distance, value] : std::views::zip(distances, values))
      distance += (value - mean) * (value - mean) * (1 / variance);
  }
  return distances;
}

}  // namespace

std::vector<int> find_chains_in_false_modes(const ChainStorage& storage, const BoundModel& model) {
  constexpr int max_tested_chains = 4096;
  constexpr double min_holding_time = 12;
  const int chain_count = std::min(storage.chain_count, max_tested_chains);
  const int level = storage.get_posterior_level();
  std::vector<double> distances = compute_distances(storage, chain_count);
  const auto central = static_cast<int>(std::ranges::min_element(distances) - distances.begin());
  const std::vector<double> reference = storage.get_point(level, central);

  // The tests are slow, so each ranking is followed only until a chain passes.
  std::vector<int> found;
  const auto test_extremes = [&](std::vector<double> scores, double min_score,
                                 const auto& is_false) {
    scores.resize(chain_count);
    scores[central] = -infinity;
    for (const int chain : found) scores[chain] = -infinity;
    while (true) {
      const auto chain = static_cast<int>(std::ranges::max_element(scores) - scores.begin());
      if (!(scores[chain] > min_score) ||
          !is_false(model, storage.get_point(level, chain), reference))
        return;
      found.push_back(chain);
      scores[chain] = -infinity;
    }
  };
  const std::vector<double> log_densities = storage.compute_log_densities(level, 1);
  test_extremes(log_densities, log_densities[central] + 10 + storage.dimension,
                lies_beyond_cancellation);
  test_extremes(
      {std::from_range, storage.get_row(level, kernels::holding_time_row).first(chain_count)},
      min_holding_time, is_false_mode);
  test_extremes(std::move(distances), 2 * storage.dimension + 10, is_false_mode);
  return found;
}

bool replace_chains_in_false_modes(ChainStorage& storage, const BoundModel& model) {
  const std::vector<int> chains = find_chains_in_false_modes(storage, model);
  const int level = storage.get_posterior_level();
  for (const int chain : chains) {
    int donor = chain;
    while (std::ranges::contains(chains, donor)) donor = (donor + 1) % storage.chain_count;
    storage.copy_chain(level, donor, level, chain);
  }
  return !chains.empty();
}

}  // namespace hastings
