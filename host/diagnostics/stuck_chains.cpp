#include "host/diagnostics/stuck_chains.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "host/statistics/statistics.hpp"

namespace hastings {
namespace {

/// A chain in a missed mode lies far from the mean, and one in a funnel or a spike has a higher
/// density than all that move. Either may represent far more mass than its share of the chains.
bool are_harmless(const DiagnosticInputs& inputs, const Result& result,
                  std::span<const int> stuck) {
  constexpr double max_z_score = 6;
  constexpr double max_mean_shift_in_sds = 0.02;
  constexpr double max_variance_share = 0.05;
  const ChainStorage& storage = inputs.chains.storage;
  std::vector<double> log_densities =
      storage.compute_log_densities(storage.get_posterior_level(), 1);
  double max_stuck_density = -infinity;
  for (const int chain : stuck)
    max_stuck_density = std::max(max_stuck_density, std::exchange(log_densities[chain], -infinity));
  if (max_stuck_density > std::ranges::max(log_densities)) return false;

  for (const auto [quantity, summary] : std::views::enumerate(result.summaries)) {
    if (!(summary.sd > 0)) continue;
    const std::vector<double> means =
        compute_chain_means(inputs, static_cast<int>(quantity), kernels::sum_row);
    const double mean = compute_moments(means).mean;
    double shift = 0;
    double variance_share = 0;
    for (const int chain : stuck) {
      const double z = (means[chain] - mean) / summary.sd;
      if (std::abs(z) > max_z_score) return false;
      shift += z / storage.chain_count;
      variance_share += z * z / storage.chain_count;
    }
    if (std::abs(shift) > max_mean_shift_in_sds || variance_share > max_variance_share)
      return false;
  }
  return true;
}

}  // namespace

std::optional<StuckChains> find_stuck_chains(const DiagnosticInputs& inputs, const Result& result) {
  constexpr double min_multiple_of_mean_holding_time = 50;
  constexpr double min_fraction_of_run = 0.25;
  constexpr double negligible_step_fraction = 1.5e-3;
  constexpr double max_harmless_step_fraction = 0.01;
  const ChainStorage& storage = inputs.chains.storage;
  const auto holding_times =
      storage.get_row(storage.get_posterior_level(), kernels::max_holding_time_row);
  const auto step_count = static_cast<double>(inputs.statistics.step_count);
  const double chance_threshold = min_multiple_of_mean_holding_time / result.acceptance_rate;
  const double run_threshold = min_fraction_of_run * step_count;
  std::vector<int> stuck;
  double step_fraction = 0;
  for (const auto [chain, holding_time] : std::views::enumerate(holding_times)) {
    if (holding_time <= std::max(chance_threshold, run_threshold)) continue;
    step_fraction += holding_time / (step_count * storage.chain_count);
    stuck.push_back(static_cast<int>(chain));
  }
  const auto worst = std::ranges::max_element(holding_times);
  const bool has_immobile_chain = *worst >= step_count && run_threshold > chance_threshold;
  if (!has_immobile_chain && step_fraction <= negligible_step_fraction) return std::nullopt;
  if (step_fraction <= max_harmless_step_fraction && are_harmless(inputs, result, stuck))
    return std::nullopt;
  return StuckChains{static_cast<int>(stuck.size()),
                     static_cast<int>(worst - holding_times.begin()), *worst};
}

}  // namespace hastings
