#include "host/statistics/empirical_distribution.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "host/statistics/statistics.hpp"

namespace hastings {
namespace {

constexpr int float_mantissa_bits = 23;
constexpr int display_bin_count = 40;

/// Returns the shift that puts all bins of one side in the first doubling, so their widths are
/// equal.
int get_linear_shift(int bin_count) {
  return float_mantissa_bits - std::countr_zero(static_cast<unsigned>(bin_count / 2));
}

/// Applies a Kolmogorov-Smirnov test to the sorted `bin_sample` against the uniform distribution on
/// [`lower`, `upper`], at a significance level of about 0.001.
bool is_non_uniform(std::span<const double> bin_sample, double lower, double upper) {
  const auto n = static_cast<double>(bin_sample.size());
  if (n >= 2 && bin_sample.front() == bin_sample.back()) return true;
  // Rejections repeat draws, which widens the test's null distribution.
  double distinct_count = 0;
  double distance = 0;
  for (std::size_t i = 0; i < bin_sample.size(); ++i) {
    distinct_count += i == 0 || bin_sample[i] != bin_sample[i - 1] ? 1 : 0;
    distance =
        std::max(distance, std::abs((bin_sample[i] - lower) / (upper - lower) - (i + 0.5) / n));
  }
  constexpr double max_repeat_count = 8;
  constexpr double critical_value = 2;
  return distance * std::sqrt(std::max(distinct_count, n / max_repeat_count)) > critical_value;
}

}  // namespace

kernels::HistogramBinning choose_binning(std::vector<double> values, bool is_integer,
                                         int bin_count) {
  std::erase_if(values, [](double v) { return !std::isfinite(v); });
  if (values.empty()) values.push_back(0);
  const double median = select_quantile(values, 0.5);
  const auto [min, max] = std::ranges::minmax_element(values);
  const double range = *max - *min;
  if (is_integer && range < bin_count / 2.0) {
    return {std::round(0.5 * (*min + *max)) - 0.5, 2.0 / bin_count, get_linear_shift(bin_count)};
  }
  double scale = select_quantile(values, 0.84) - select_quantile(values, 0.16);
  constexpr double min_scale = 1e-300;
  if (!(scale > min_scale)) scale = range > min_scale ? range : 1;
  constexpr int log2_doubling_count = 4;
  return {median, 1 / scale,
          get_linear_shift(bin_count) + log2_doubling_count - (bin_count < 1024 ? 1 : 0)};
}

EmpiricalDistribution::EmpiricalDistribution(const kernels::HistogramBinning& binning,
                                             std::span<const u64> counts,
                                             std::vector<double> sample) {
  std::erase_if(sample, [](double v) { return std::isnan(v); });
  std::ranges::sort(sample);
  const auto bin_count = static_cast<int>(counts.size());
  const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
  double below = 0;
  auto next = sample.begin();
  for (int bin = 0; bin < bin_count; ++bin) {
    if (counts[bin] == 0) continue;
    const auto first = next;
    next = std::partition_point(first, sample.end(), [&](double v) {
      return binning.get_bin_index(v - binning.centre, bin_count) <= bin;
    });
    const std::span<const double> bin_sample(first, next);
    const double lower = binning.get_lower_edge(bin, bin_count);
    const double upper = binning.get_lower_edge(bin + 1, bin_count);
    const auto count = static_cast<double>(counts[bin]);
    const bool is_outermost = bin == 0 || bin + 1 == bin_count;
    if (!bin_sample.empty() && (is_outermost || bin_sample.size() == counts[bin] ||
                                is_non_uniform(bin_sample, lower, upper))) {
      add_knot(bin_sample.front(), below / total);
      for (std::size_t i = 0; i < bin_sample.size(); ++i) {
        add_knot(bin_sample[i], (below + count * (i + 0.5) / bin_sample.size()) / total);
      }
      add_knot(bin_sample.back(), (below + count) / total);
      if (bin_sample.size() < counts[bin])
        subsampled_bins_.push_back({below / total, (below + count) / total, bin_sample.size()});
    } else {
      add_knot(lower, below / total);
      add_knot(upper, (below + count) / total);
    }
    below += count;
  }
}

void EmpiricalDistribution::add_knot(double x, double probability) {
  values_.push_back(values_.empty() ? x : std::max(x, values_.back()));
  probabilities_.push_back(probability);
}

double EmpiricalDistribution::compute_quantile(double p) const {
  const auto above = std::ranges::lower_bound(probabilities_, p) - probabilities_.begin();
  if (above == 0 || above == std::ssize(probabilities_)) return undefined;
  const double fraction =
      (p - probabilities_[above - 1]) / (probabilities_[above] - probabilities_[above - 1]);
  return std::lerp(values_[above - 1], values_[above], fraction);
}

double EmpiricalDistribution::compute_interpolation_variance(double p) const {
  const auto bin =
      std::ranges::lower_bound(subsampled_bins_, p, {}, &SubsampledBin::upper_probability);
  if (bin == subsampled_bins_.end() || p <= bin->lower_probability) return 0;
  return (p - bin->lower_probability) * (bin->upper_probability - p) / bin->sample_size;
}

double EmpiricalDistribution::compute_variance_of_square(double centre) const {
  double second_moment = 0;
  double fourth_moment = 0;
  for (std::size_t i = 1; i < values_.size(); ++i) {
    const double deviation = std::midpoint(values_[i - 1], values_[i]) - centre;
    const double weighted_square =
        (probabilities_[i] - probabilities_[i - 1]) * deviation * deviation;
    second_moment += weighted_square;
    fourth_moment += weighted_square * deviation * deviation;
  }
  return fourth_moment - second_moment * second_moment;
}

double EmpiricalDistribution::compute_cdf(double x) const {
  const auto above = std::ranges::lower_bound(values_, x) - values_.begin();
  if (above == 0) return 0;
  if (above == std::ssize(values_)) return 1;
  const double fraction = (x - values_[above - 1]) / (values_[above] - values_[above - 1]);
  return std::lerp(probabilities_[above - 1], probabilities_[above], fraction);
}

bool EmpiricalDistribution::is_heavy_tailed() const {
  // At tail index 2, where the variance becomes infinite, dividing the tail probability by 10
  // multiplies the distance from the median by sqrt(10) = 3.16.
  constexpr double min_growth_ratio = 2.9;
  const double median = compute_quantile(0.5);
  const auto is_heavy = [&](auto distance) {
    return distance(0.1) > 0 && distance(0.01) > min_growth_ratio * distance(0.1) &&
           distance(0.001) > min_growth_ratio * distance(0.01);
  };
  return is_heavy([&](double p) { return compute_quantile(1 - p) - median; }) ||
         is_heavy([&](double p) { return median - compute_quantile(p); });
}

Histogram EmpiricalDistribution::make_histogram() const {
  const double central_width = compute_quantile(0.95) - compute_quantile(0.05);
  Histogram histogram;
  histogram.lower = compute_quantile(0.001);
  histogram.upper = compute_quantile(0.999);
  if (central_width > 0) {
    histogram.lower = std::max(histogram.lower, compute_quantile(0.05) - central_width);
    histogram.upper = std::min(histogram.upper, compute_quantile(0.95) + central_width);
  }
  if (!std::isfinite(histogram.upper - histogram.lower)) return {};
  if (histogram.lower == histogram.upper) {
    const double margin = std::max(0.5, 1e-9 * std::abs(histogram.lower));
    histogram.lower -= margin;
    histogram.upper += margin;
  }
  double previous = histogram.below = compute_cdf(histogram.lower);
  for (int bin = 1; bin <= display_bin_count; ++bin) {
    const double edge = bin == display_bin_count ? std::nextafter(histogram.upper, infinity)
                                                 : std::lerp(histogram.lower, histogram.upper,
                                                             1.0 * bin / display_bin_count);
    const double probability = compute_cdf(edge);
    histogram.shares.push_back(probability - previous);
    previous = probability;
  }
  histogram.above = 1 - previous;
  return histogram;
}

std::vector<ValueProbability> compute_integer_probabilities(
    const kernels::HistogramBinning& binning, std::span<const u64> counts) {
  const auto bin_count = static_cast<int>(counts.size());
  if (binning.shift != get_linear_shift(bin_count) || counts.front() > 0 || counts.back() > 0)
    return {};
  const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
  std::vector<ValueProbability> probabilities;
  for (int bin = 0; bin < bin_count; ++bin) {
    if (counts[bin] > 0)
      probabilities.push_back(
          {std::llround(binning.get_lower_edge(bin, bin_count) + 0.5), counts[bin] / total});
  }
  return probabilities;
}

}  // namespace hastings
