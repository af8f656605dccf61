// One quantity's distribution, from the histogram of every retained draw.
#pragma once

#include <span>
#include <vector>

#include <hastings/kernels/reductions/accumulators.hpp>
#include <hastings/result.hpp>

#include "host/support/types.hpp"

namespace hastings {

/// Returns bins centred and scaled for the pilot `values`. If `is_integer` and their range is less
/// than `bin_count / 2`, each integer has its own bin.
kernels::HistogramBinning choose_binning(std::vector<double> values, bool is_integer,
                                         int bin_count);

class EmpiricalDistribution {
 public:
  /// `counts` determines the probability of each bin. `sample`, a subsample of the draws,
  /// determines the shape within bins where it is significantly non-uniform, which resolves atoms
  /// and peaks.
  EmpiricalDistribution(const kernels::HistogramBinning& binning, std::span<const u64> counts,
                        std::vector<double> sample);

  [[nodiscard]] double compute_quantile(double p) const;
  /// Returns the variance, in probability, that interpolating with independent draws of the
  /// subsample adds to the quantile at `p`.
  [[nodiscard]] double compute_interpolation_variance(double p) const;
  /// Returns the variance of the squared distance from `centre`.
  [[nodiscard]] double compute_variance_of_square(double centre) const;
  /// Returns true if the tails are too heavy for the variance to exist, or to be estimated.
  [[nodiscard]] bool is_heavy_tailed() const;
  [[nodiscard]] Histogram make_histogram() const;

 private:
  /// Returns the probability of a value below `x`.
  [[nodiscard]] double compute_cdf(double x) const;
  void add_knot(double x, double probability);

  // The knots of the piecewise linear distribution function:
  std::vector<double> values_;
  std::vector<double> probabilities_;

  /// A bin whose shape comes from only some of its draws.
  struct SubsampledBin {
    double lower_probability;
    double upper_probability;
    std::size_t sample_size;
  };
  std::vector<SubsampledBin> subsampled_bins_;
};

/// Returns the probability of each visited integer, or nothing unless each has its own bin.
std::vector<ValueProbability> compute_integer_probabilities(
    const kernels::HistogramBinning& binning, std::span<const u64> counts);

}  // namespace hastings
