#include "host/adaptation/outliers.hpp"

#include <algorithm>
#include <cmath>

#include "host/adaptation/fitting/fitting.hpp"
#include "host/statistics/statistics.hpp"

namespace hastings {

bool replace_outlier_chains(ChainStorage& storage) {
  constexpr double donor_quantile = 0.2;
  constexpr double spread_multiple = 5;
  constexpr double margin = 20;
  const std::vector<double> log_densities = storage.compute_log_densities(0, 1);
  std::vector<double> ranked = log_densities;
  const double median = select_quantile(ranked, 0.5);
  const double min_donor_density = select_quantile(ranked, donor_quantile);
  const double threshold = min_donor_density - spread_multiple * (median - min_donor_density) -
                           margin - storage.dimension;
  bool has_replaced = false;
  for (int chain = 0; chain < storage.chain_count; ++chain) {
    if (!(log_densities[chain] < threshold)) continue;
    int donor = chain;
    while (log_densities[donor] < min_donor_density) donor = (donor + 1) % storage.chain_count;
    storage.copy_chain(0, donor, 0, chain);
    has_replaced = true;
  }
  return has_replaced;
}

std::optional<ModeCandidate> find_mode_candidate(const ChainSet& chains) {
  constexpr int searched_level_count = 3;
  constexpr double reference_quantile = 0.9;
  const ChainStorage& storage = chains.storage;
  const double min_log_weight_excess = 10 + 0.5 * storage.dimension;
  const int hottest_level = std::max(0, storage.level_count - searched_level_count);
  for (int level = storage.get_posterior_level(); level >= hottest_level; --level) {
    const auto* mixture = get_if<TransportMixture>(chains.proposals[level]);
    if (mixture == nullptr) break;
    std::vector<double> log_weights = compute_log_weights(*mixture, chains.collect_samples(level));
    if (std::ranges::any_of(log_weights, [](double log_weight) { return std::isnan(log_weight); }))
      continue;
    const auto chain =
        static_cast<int>(std::ranges::max_element(log_weights) - log_weights.begin());
    const double max_log_weight = log_weights[chain];
    if (max_log_weight > select_quantile(log_weights, reference_quantile) + min_log_weight_excess)
      return ModeCandidate{level, chain};
  }
  return std::nullopt;
}

}  // namespace hastings
