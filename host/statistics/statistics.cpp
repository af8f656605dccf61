#include "host/statistics/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <hastings/result.hpp>
#include <numeric>

namespace hastings {

Moments compute_moments(std::span<const double> values) {
  const auto n = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / n;
  const double sum_of_squares =
      std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                            [&](double v) { return (v - mean) * (v - mean); });
  return {mean, sum_of_squares / (n - 1)};
}

double select_quantile(std::span<double> values, double fraction) {
  const auto rank = std::min(static_cast<std::size_t>(fraction * values.size()), values.size() - 1);
  std::ranges::nth_element(values, values.begin() + rank);
  return values[rank];
}

std::vector<double> winsorise(std::span<const double> values) {
  // An odd stride samples every superchain.
  constexpr std::size_t subsample_size = 160;
  const std::size_t stride = values.size() / subsample_size | 1;
  std::vector<double> result;
  result.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); i += stride) {
    if (!std::isnan(values[i])) result.push_back(values[i]);
  }
  if (result.empty()) return {values.begin(), values.end()};
  const double lower = select_quantile(result, 0.025);
  const double upper = select_quantile(result, 0.975);
  result.resize(values.size());
  std::ranges::transform(values, result.begin(),
                         [&](double v) { return std::min(std::max(v, lower), upper); });
  return result;
}

std::vector<double> fold_about_mean(std::span<const double> values) {
  const double mean = std::reduce(values.begin(), values.end()) / values.size();
  std::vector<double> distances(values.size());
  std::ranges::transform(values, distances.begin(), [&](double v) { return std::abs(v - mean); });
  return distances;
}

Anova::Anova(std::span<const double> values, const SuperchainLayout& superchains)
    : chain_count(static_cast<double>(values.size())) {
  const Moments overall = compute_moments(values);
  between_mean_square = total_variance = overall.variance;
  superchain_count = chain_count;
  const auto value_count = static_cast<int>(values.size());
  if (superchains.chains_per_superchain == 1) return;

  std::vector<double> sums(superchains.superchain_count);
  std::vector<int> sizes(superchains.superchain_count);
  for (int first = 0; first < value_count; first += superchains.chains_per_superchain) {
    const int superchain = superchains.get_superchain_index(first);
    for (int chain = first;
         chain < std::min(first + superchains.chains_per_superchain, value_count); ++chain) {
      sums[superchain] += values[chain] - overall.mean;
      ++sizes[superchain];
    }
  }
  double between_sum_of_squares = 0;
  superchain_count = 0;
  for (int superchain = 0; superchain < superchains.superchain_count && sizes[superchain] > 0;
       ++superchain) {
    between_sum_of_squares += sums[superchain] * sums[superchain] / sizes[superchain];
    ++superchain_count;
  }
  between_mean_square = between_sum_of_squares / (superchain_count - 1);
  within_mean_square = std::max(0.0, total_variance * (chain_count - 1) - between_sum_of_squares) /
                       (chain_count - superchain_count);
}

double Anova::compute_z_score() const {
  if (superchain_count == chain_count || superchain_count < 2 || !(total_variance > 0)) return 0;
  // Paulson's normal approximation to the F distribution, with F capped where z saturates.
  const double a = 2 / (9 * (superchain_count - 1));
  const double b = 2 / (9 * (chain_count - superchain_count));
  constexpr double max_f = 1e6;
  const double cube_root = std::cbrt(std::min(between_mean_square / within_mean_square, max_f));
  return ((1 - b) * cube_root - (1 - a)) / std::sqrt(a + b * cube_root * cube_root);
}

double Anova::estimate_variance_of_mean() const {
  constexpr double min_significant_z = 3;
  return (compute_z_score() > min_significant_z ? between_mean_square : total_variance) /
         chain_count;
}

bool has_superchain_effect(std::span<const double> values, const SuperchainLayout& superchains,
                           int test_count, double false_alarm_probability) {
  if (superchains.chains_per_superchain == 1) return false;
  const std::vector<double> winsorised_values = winsorise(values);
  // The variance of a constant is only rounding error, so it is not tested.
  if (std::ranges::adjacent_find(winsorised_values, std::not_equal_to()) == winsorised_values.end())
    return false;
  const double critical_z =
      compute_upper_normal_quantile(false_alarm_probability / (2 * test_count));
  return Anova(winsorised_values, superchains).compute_z_score() > critical_z ||
         Anova(fold_about_mean(winsorised_values), superchains).compute_z_score() > critical_z;
}

double compute_upper_normal_quantile(double p) {
  // Abramowitz and Stegun, 26.2.22.
  const double t = std::sqrt(-2 * std::log(p));
  return t - (2.30753 + 0.27061 * t) / (1 + 0.99229 * t + 0.04481 * t * t);
}

double estimate_tail_index(std::vector<double> log_weights) {
  const std::size_t tail_count = log_weights.size() * 3 / 128;
  if (tail_count < 2) return undefined;
  std::nth_element(log_weights.begin(), log_weights.begin() + tail_count, log_weights.end(),
                   std::greater());
  return std::reduce(log_weights.begin(), log_weights.begin() + tail_count) / tail_count -
         log_weights[tail_count];
}

}  // namespace hastings
