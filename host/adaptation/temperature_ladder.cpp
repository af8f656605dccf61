#include "host/adaptation/temperature_ladder.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "host/state/run_config.hpp"

namespace hastings {
namespace {

/// Returns the communication barrier at each level: the cumulative sum of swap rejection rates.
std::vector<double> compute_barriers(const ChainSet& chains) {
  constexpr double min_rejection_rate = 1e-4;
  std::vector<double> barriers{0};
  for (int level = 0; level + 1 < chains.get_level_count(); ++level) {
    const double beta_gap = chains.betas[level + 1] - chains.betas[level];
    double rejection_sum = 0;
    double pair_count = 0;
    for (const auto [hot, cold] :
         std::views::zip(chains.storage.get_row(level, kernels::likelihood_row),
                         chains.storage.get_row(level + 1, kernels::likelihood_row))) {
      // No spacing helps a chain whose likelihood is zero.
      if (!std::isfinite(hot)) continue;
      rejection_sum += 1 - std::exp(std::min(0.0, beta_gap * (hot - cold)));
      ++pair_count;
    }
    barriers.push_back(barriers.back() +
                       std::max(min_rejection_rate, rejection_sum / std::max(pair_count, 1.0)));
  }
  return barriers;
}

}  // namespace

std::vector<double> make_initial_betas() {
  constexpr int level_count = 12;
  constexpr double ratio = 0.3;
  std::vector<double> betas{0};
  for (int level = 1; level < level_count; ++level)
    betas.push_back(std::pow(ratio, level_count - 1 - level));
  return betas;
}

LadderUpdate optimize_ladder(const ChainSet& chains, bool may_resize) {
  constexpr double target_rejection_rate = 0.4;
  constexpr int min_level_count = 4;
  const std::vector<double> barriers = compute_barriers(chains);
  const int ideal_count =
      std::clamp(static_cast<int>(std::ceil(barriers.back() / target_rejection_rate)) + 1,
                 min_level_count, max_level_count);
  const int level_count = may_resize && std::abs(ideal_count - chains.get_level_count()) > 1
                              ? ideal_count
                              : chains.get_level_count();

  // If almost no swap with the prior succeeds, the right beta may be many orders of magnitude
  // lower.
  const double exponent_near_prior = barriers[1] > 0.9 ? 8 : 1;
  LadderUpdate update{{0}, {0}};
  for (int level = 1; level + 1 < level_count; ++level) {
    const double barrier = barriers.back() * level / (level_count - 1);
    const auto upper =
        static_cast<int>(std::ranges::upper_bound(barriers, barrier) - barriers.begin());
    const double fraction =
        (barrier - barriers[upper - 1]) / (barriers[upper] - barriers[upper - 1]);
    const double low = chains.betas[upper - 1];
    const double high = chains.betas[upper];
    update.betas.push_back(low == 0 ? high * std::pow(fraction, exponent_near_prior)
                                    : low * std::pow(high / low, fraction));
    // The prior's chains may have zero likelihood, so no other level takes them.
    update.source_levels.push_back(std::max(1, fraction < 0.5 ? upper - 1 : upper));
  }
  update.betas.push_back(1);
  update.source_levels.push_back(chains.storage.get_posterior_level());
  return update;
}

}  // namespace hastings
