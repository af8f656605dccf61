#include "host/statistics/tail_autocorrelation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "host/support/types.hpp"

namespace hastings {
namespace {

struct AutocorrelationSum {
  double time;  ///< In draws of the subsample.
  std::size_t lag_count;
};

/// Sums the autocorrelations with Geyer's initial monotone sequence. `tail_indices` lists the flags
/// that are set. Centring on the mean of all chains makes a difference between chains count.
AutocorrelationSum sum_autocorrelations(const TailIndicators& indicators,
                                        std::span<const std::size_t> tail_indices) {
  const std::span<const char> flags = indicators.flags;
  const double tail_fraction = static_cast<double>(tail_indices.size()) / flags.size();
  const auto compute_correlation = [&](std::size_t lag) {
    const std::size_t offset = lag * indicators.chain_count;
    const auto pair_count = std::ranges::count_if(tail_indices, [&](std::size_t index) {
      return index + offset < flags.size() && flags[index + offset] != 0;
    });
    const double overlap_fraction = 1 - static_cast<double>(offset) / flags.size();
    return (static_cast<double>(pair_count) / tail_indices.size() -
            tail_fraction * overlap_fraction) /
           (1 - tail_fraction);
  };
  AutocorrelationSum sum{.time = -1, .lag_count = 0};
  double min_pair_sum = infinity;
  for (; sum.lag_count * indicators.chain_count < flags.size(); sum.lag_count += 2) {
    min_pair_sum = std::min(
        min_pair_sum, compute_correlation(sum.lag_count) + compute_correlation(sum.lag_count + 1));
    if (min_pair_sum <= 0) break;
    sum.time += 2 * min_pair_sum;
  }
  return sum;
}

}  // namespace

double estimate_tail_autocorrelation_time(const TailIndicators& indicators, double prior_time) {
  std::vector<std::size_t> tail_indices;
  for (std::size_t i = 0; i < indicators.flags.size(); ++i) {
    if (indicators.flags[i] != 0) tail_indices.push_back(i);
  }
  const std::size_t sample_size = indicators.flags.size();
  const std::size_t minority_count =
      std::min(tail_indices.size(), sample_size - tail_indices.size());
  if (minority_count == 0) return prior_time;
  const auto [observed_time, lag_count] = sum_autocorrelations(indicators, tail_indices);
  if (!(observed_time > 0)) return prior_time;

  // Thinning takes a long time to time / stride, and a short one to 1.
  const double chain_length = static_cast<double>(sample_size) / indicators.chain_count;
  const auto get_thinned_time = [&](double time) {
    return std::min(chain_length,
                    std::sqrt(1 + (time * time - 1) / (indicators.stride * indicators.stride)));
  };
  // The variance of log(observed_time) has a term for the number of visits to the tail, and Sokal's
  // term for the number of lags.
  const double observation_variance =
      get_thinned_time(prior_time) / minority_count + 2.0 * (2 * lag_count + 1) / sample_size;

  // The posterior of log(time / prior_time), on a grid.
  constexpr double prior_sd = 0.4;
  constexpr int half_grid_size = 48;
  constexpr double grid_spacing = 1.0 / 12;
  const auto get_log_ratio = [](int index) { return (index - half_grid_size) * grid_spacing; };
  std::array<double, 2 * half_grid_size + 1> log_weights{};
  for (int i = 0; i < std::ssize(log_weights); ++i) {
    const double prior_z = get_log_ratio(i) / prior_sd;
    const double residual =
        std::log(observed_time / get_thinned_time(prior_time * std::exp(get_log_ratio(i))));
    log_weights[i] = -(prior_z * prior_z + residual * residual / observation_variance) / 2;
  }
  const double max_log_weight = std::ranges::max(log_weights);
  double weight_sum = 0;
  double log_ratio_sum = 0;
  for (int i = 0; i < std::ssize(log_weights); ++i) {
    const double weight = std::exp(log_weights[i] - max_log_weight);
    weight_sum += weight;
    log_ratio_sum += weight * get_log_ratio(i);
  }
  return prior_time * std::exp(log_ratio_sum / weight_sum);
}

}  // namespace hastings
