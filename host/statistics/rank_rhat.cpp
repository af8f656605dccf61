#include "host/statistics/rank_rhat.hpp"

#include <algorithm>
#include <cmath>
#include <hastings/result.hpp>
#include <numbers>
#include <utility>
#include <vector>

#include "host/statistics/statistics.hpp"

namespace hastings {
namespace {

/// Returns the standard normal's quantile at `p`, within 1e-7 for `p` from 1e-6 to 1 - 1e-6.
double compute_normal_quantile(double p) {
  const double tail_probability = std::min(p, 1 - p);
  double z = compute_upper_normal_quantile(tail_probability);
  // One step of Halley's method.
  const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  const double newton_step = (std::erfc(z / std::numbers::sqrt2) / 2 - tail_probability) / density;
  z += newton_step / (1 - z * newton_step / 2);
  return p < 0.5 ? -z : z;
}

/// Returns the normal score of each of `values`. Ties share their mean rank.
std::vector<double> compute_normal_scores(std::span<const double> values) {
  std::vector<std::pair<double, std::size_t>> sorted(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) sorted[i] = {values[i], i};
  std::ranges::sort(sorted);
  std::vector<double> scores(values.size());
  for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
    while (end < sorted.size() && sorted[end].first == sorted[first].first) ++end;
    const double rank = 0.5 * (first + 1 + end);
    // These are Blom's offsets.
    const double score = compute_normal_quantile((rank - 0.375) / (values.size() + 0.25));
    for (std::size_t i = first; i < end; ++i) scores[sorted[i].second] = score;
  }
  return scores;
}

/// `values` contains consecutive chains of `chain_length` draws.
double compute_classic_rhat(std::span<const double> values, std::size_t chain_length) {
  std::vector<double> means(values.size() / chain_length);
  double within_variance = 0;
  for (std::size_t chain = 0; chain < means.size(); ++chain) {
    const Moments moments = compute_moments(values.subspan(chain * chain_length, chain_length));
    means[chain] = moments.mean;
    within_variance += moments.variance / means.size();
  }
  return std::sqrt(1 - 1.0 / chain_length + compute_moments(means).variance / within_variance);
}

double compute_median(std::vector<double> values) {
  const double upper = select_quantile(values, 0.5);
  if (values.size() % 2 == 1) return upper;
  return (std::ranges::max(std::span(values).first(values.size() / 2)) + upper) / 2;
}

}  // namespace

double compute_rank_rhat(std::span<const double> values, std::size_t chain_count) {
  constexpr std::size_t min_draw_count = 4;
  if (chain_count == 0 || values.size() < min_draw_count * chain_count ||
      !std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    return undefined;
  const std::size_t draw_count = values.size() / chain_count;
  const std::size_t half_length = draw_count / 2;
  std::vector<double> halves;
  halves.reserve(values.size());
  for (std::size_t chain = 0; chain < chain_count; ++chain) {
    for (const std::size_t first : {0UZ, draw_count - half_length}) {
      for (std::size_t draw = first; draw < first + half_length; ++draw)
        halves.push_back(values[draw * chain_count + chain]);
    }
  }
  const double bulk_rhat = compute_classic_rhat(compute_normal_scores(halves), half_length);
  const double median = compute_median(halves);
  for (double& value : halves) value = std::abs(value - median);
  // The folded R-hat is NaN for two values at equal distances from the median.
  return std::fmax(bulk_rhat, compute_classic_rhat(compute_normal_scores(halves), half_length));
}

}  // namespace hastings
