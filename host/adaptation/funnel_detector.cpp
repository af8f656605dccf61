#include "host/adaptation/funnel_detector.hpp"

#include <cmath>

#include "host/adaptation/fitting/fitting.hpp"
#include "host/statistics/statistics.hpp"

namespace hastings {

void FunnelDetector::observe(const SampleSet& samples, const Proposal& proposal, double weight) {
  constexpr int min_point_count = 128;
  // Nothing is known of which regions a model's own proposal can enter.
  const bool is_user_defined = static_cast<Method>(proposal->get_kind()) == Method::model;
  if (samples.count < min_point_count || is_user_defined) return;
  std::vector<double> ranked = samples.log_densities;
  const double top_threshold = select_quantile(ranked, 0.98);
  const double upper_quantile_gap = select_quantile(ranked, 0.99) - select_quantile(ranked, 0.9);
  weight_ += weight;
  upper_quantile_gap_ += weight * upper_quantile_gap;
  // Most targets pass on this statistic alone, which saves computing the other.
  if (upper_quantile_gap < std::sqrt(samples.dimension)) return;

  const auto compute_top_mean = [&](std::span<const double> values) {
    std::vector<double> top_values;
    for (int point = 0; point < samples.count; ++point) {
      if (samples.log_densities[point] >= top_threshold) top_values.push_back(values[point]);
    }
    return compute_moments(top_values).mean;
  };
  // A random walk has one step size, so it is taken to underweight any funnel.
  double log_weight_excess = 2;
  if (const auto* mixture = get_if<TransportMixture>(proposal)) {
    std::vector<double> log_weights = compute_log_weights(*mixture, samples);
    const double top_mean = compute_top_mean(log_weights);
    std::erase_if(log_weights, [](double log_weight) { return std::isnan(log_weight); });
    log_weight_excess = std::isnan(top_mean) ? 0 : top_mean - select_quantile(log_weights, 0.5);
  }
  log_weight_excess_ += weight * log_weight_excess;

  double max_distance = 0;
  for (int i = 0; i < samples.dimension; ++i) {
    const Moments moments = compute_moments(samples.get_coordinate(i));
    const double distance = std::abs(compute_top_mean(samples.get_coordinate(i)) - moments.mean) /
                            std::sqrt(moments.variance);
    if (distance > max_distance) {
      max_distance = distance;
      coordinate_ = i;
    }
  }
}

void FunnelDetector::observe_peak(const SampleSet& samples, double max_log_density,
                                  std::optional<int> pole_coordinate) {
  std::vector<double> ranked = samples.log_densities;
  has_spike_ = max_log_density > select_quantile(ranked, 0.5) + 1.5 * samples.dimension + 10;
  if (has_spike_) pole_coordinate_ = pole_coordinate;
}

std::optional<int> FunnelDetector::find_point_in_spike(const SampleSet& samples) const {
  // The distance is in interquartile ranges. A neck is also denser than the bulk, unlike a tail.
  constexpr double min_distance = 3.5;
  constexpr int min_point_count = 32;
  if (!pole_coordinate_ || samples.count < min_point_count) return std::nullopt;
  const std::span<const double> values = samples.get_coordinate(*pole_coordinate_);
  std::vector ranked(std::from_range, values);
  const double median = select_quantile(ranked, 0.5);
  const double spread = select_quantile(ranked, 0.75) - select_quantile(ranked, 0.25);
  ranked = samples.log_densities;
  const double min_log_density = select_quantile(ranked, 0.9);
  for (int point = 0; point < samples.count; ++point) {
    if (std::abs(values[point] - median) > min_distance * spread &&
        samples.log_densities[point] > min_log_density)
      return pole_coordinate_;
  }
  return std::nullopt;
}

bool FunnelDetector::has_funnel(const Layout& layout) const {
  int continuous_count = 0;
  for (int i = 0; i < layout.dimension; ++i)
    continuous_count += layout.get_coordinate_entry(i).variable.is_integer ? 0 : 1;
  // The log density of a log-concave target has a variance of at most the dimension.
  const double log_concave_bound = 1.4 * std::sqrt(layout.dimension) + 0.5;
  const double max_gap = pole_coordinate_ ? std::sqrt(layout.dimension) : log_concave_bound;
  const double max_log_weight_excess = pole_coordinate_ ? 0.15 : 0.6;
  return continuous_count >= 2 && upper_quantile_gap_ > weight_ * max_gap &&
         log_weight_excess_ > weight_ * max_log_weight_excess;
}

}  // namespace hastings
