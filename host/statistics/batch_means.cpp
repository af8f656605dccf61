#include "host/statistics/batch_means.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "host/statistics/statistics.hpp"

namespace hastings {

void BatchMeans::add(const Draws& draws, const SummaryAccumulators& accumulators) {
  chain_count_ = draws.chains;
  quantity_count_ = draws.columns - 1;
  // The limits on the number of batches: per chain, per quantity, and over all quantities.
  constexpr u64 min_per_chain = 64;
  constexpr u64 max_per_quantity = 4096;
  constexpr u64 max_total = 1 << 18;
  const u64 max_batch_count = std::max(
      min_per_chain,
      std::bit_floor(std::min(max_per_quantity, max_total / quantity_count_) / chain_count_));
  for (std::size_t draw = 0; draw < draws.size(); ++draw, ++draw_count_) {
    if (draw_count_ == max_batch_count * batch_length_) {
      // Merges adjacent pairs of batches in place.
      for (std::size_t i = 0; i < max_batch_count / 2 * get_batch_stride(); ++i) {
        const std::size_t source = i + i / get_batch_stride() * get_batch_stride();
        sums_[i] = sums_[source] + sums_[source + get_batch_stride()];
      }
      sums_.resize(max_batch_count / 2 * get_batch_stride());
      batch_length_ *= 2;
    }
    if ((draw_count_ & (batch_length_ - 1)) == 0) sums_.resize(sums_.size() + get_batch_stride());
    double* sums = &sums_[sums_.size() - get_batch_stride()];
    for (std::size_t chain = 0; chain < chain_count_; ++chain) {
      for (std::size_t q = 0; q < quantity_count_; ++q, sums += kernels::moment_row_count) {
        kernels::add_moments(draws(draw, chain, q) - accumulators.centres[q],
                             sums[kernels::sum_row], sums[kernels::square_sum_row],
                             sums[kernels::above_centre_count_row]);
      }
    }
  }
}

std::vector<std::vector<double>> BatchMeans::compute_half_chain_means(int quantity, int row) const {
  const u64 batch_count = draw_count_ / batch_length_;
  std::vector<std::vector<double>> series;
  for (u64 chain = 0; chain < chain_count_; ++chain) {
    const double* sums =
        &sums_[(chain * quantity_count_ + quantity) * kernels::moment_row_count + row];
    for (const u64 first : {u64{0}, batch_count - batch_count / 2}) {
      std::vector<double>& means = series.emplace_back(batch_count / 2);
      for (u64 i = 0; i < means.size(); ++i)
        means[i] = sums[(first + i) * get_batch_stride()] / batch_length_;
    }
  }
  return series;
}

double BatchMeans::estimate_variance_of_mean(int quantity, kernels::MomentRow row) const {
  constexpr u64 min_draw_count = 8;
  if (draw_count_ < min_draw_count) return undefined;
  std::vector<std::vector<double>> series = compute_half_chain_means(quantity, row);
  const std::size_t n = series.front().size();
  std::vector<double> means;
  for (std::vector<double>& half : series) {
    means.push_back(std::reduce(half.begin(), half.end()) / n);
    for (double& value : half) value -= means.back();
  }
  const auto compute_autocovariance = [&](std::size_t lag) {
    double sum = 0;
    for (const auto& half : series)
      sum += std::transform_reduce(half.begin() + lag, half.end(), half.begin(), 0.0);
    return sum / (n * series.size());
  };
  const double within_variance = compute_autocovariance(0) * n / (n - 1);
  const double variance = within_variance * (n - 1) / n + compute_moments(means).variance;
  if (variance == 0) return 0;
  const auto compute_correlation = [&](std::size_t lag) {
    return lag == 0 ? 1 : 1 - (within_variance - compute_autocovariance(lag)) / variance;
  };

  double autocorrelation_time = -1;
  double min_pair_sum = infinity;
  for (std::size_t lag = 0; lag + 1 < n; lag += 2) {
    const double even_correlation = compute_correlation(lag);
    const double pair_sum = even_correlation + compute_correlation(lag + 1);
    if (!(pair_sum > 0)) {
      autocorrelation_time += std::max(even_correlation, 0.0);
      break;
    }
    min_pair_sum = std::min(min_pair_sum, pair_sum);
    autocorrelation_time += 2 * min_pair_sum;
  }
  autocorrelation_time = std::max(autocorrelation_time, 1 / std::log10(n * series.size()));
  return variance * autocorrelation_time * batch_length_ /
         (static_cast<double>(draw_count_) * chain_count_);
}

}  // namespace hastings
