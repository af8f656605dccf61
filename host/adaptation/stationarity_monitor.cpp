#include "host/adaptation/stationarity_monitor.hpp"

#include <algorithm>
#include <cmath>

#include "host/statistics/statistics.hpp"

namespace hastings {

void StationarityMonitor::observe(const ChainStorage& storage, u64 step_count) {
  constexpr int max_observed_chains = 2048;
  constexpr double false_alarm_probability = 0.002;
  const int chain_count = std::min(storage.chain_count, max_observed_chains);
  const std::size_t previous_size = statistics_.size();
  const auto add_statistics = [&](std::span<const double> values) {
    const std::vector<double> winsorised = winsorise(values.first(chain_count));
    for (const Moments& moments :
         {compute_moments(winsorised), compute_moments(fold_about_mean(winsorised))}) {
      statistics_.push_back(moments.mean);
      statistics_.push_back(moments.variance / chain_count);
    }
  };
  const int level = storage.get_posterior_level();
  for (int i = 0; i < storage.dimension; ++i) add_statistics(storage.get_coordinate(level, i));
  add_statistics(storage.compute_log_densities(level, 1));
  const std::size_t width = statistics_.size() - previous_size;
  step_counts_.push_back(step_count);

  // No later test uses an observation before the current reference.
  const auto reference_index =
      std::ranges::upper_bound(step_counts_, get_reference_step(step_count)) -
      step_counts_.begin() - 1;
  if (reference_index < 0) return;
  step_counts_.erase(step_counts_.begin(), step_counts_.begin() + reference_index);
  statistics_.erase(statistics_.begin(), statistics_.begin() + reference_index * width);

  const auto reference = std::span(statistics_).first(width);
  const auto latest = std::span(statistics_).last(width);
  const double z_limit = compute_upper_normal_quantile(false_alarm_probability / width);
  bool is_unchanged = true;
  for (std::size_t i = 0; is_unchanged && i < width; i += 2)
    is_unchanged =
        std::abs(latest[i] - reference[i]) <= z_limit * std::sqrt(latest[i + 1] + reference[i + 1]);
  pass_count_ = is_unchanged ? pass_count_ + 1 : 0;
}

}  // namespace hastings
