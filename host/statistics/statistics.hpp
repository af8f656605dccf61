// Statistical functions used by both warm-up and the diagnostics.
#pragma once

#include <span>
#include <vector>

#include "host/state/superchain_layout.hpp"

namespace hastings {

struct Moments {
  double mean;
  double variance;  ///< With the denominator n - 1.
};

Moments compute_moments(std::span<const double> values);

/// Returns the element of rank `fraction` x size. Reorders `values`, which must contain no NaN.
double select_quantile(std::span<double> values, double fraction);

/// Clamps `values` to their 2.5% and 97.5% quantiles, so that tests on them are valid for any
/// tails.
std::vector<double> winsorise(std::span<const double> values);

/// Returns each value's absolute deviation from the mean.
std::vector<double> fold_about_mean(std::span<const double> values);

/// A one-way analysis of variance of one value per chain, grouped by superchain.
struct Anova {
  Anova(std::span<const double> values, const SuperchainLayout& superchains);

  /// Returns the z score of the F test for a difference between superchains. It is 0 if there is
  /// one superchain, one chain per superchain, or no variance.
  [[nodiscard]] double compute_z_score() const;
  /// Returns the variance of the mean of all values. It assumes independent chains unless the F
  /// test is significant, because the between-superchain estimate is noisier.
  [[nodiscard]] double estimate_variance_of_mean() const;

  double chain_count = 0;
  double superchain_count = 0;
  double between_mean_square = 0;
  double within_mean_square = 0;
  double total_variance = 0;
};

/// Returns true if the location or the spread of `values` differs between superchains, which is the
/// test for nested R-hat. `false_alarm_probability` is Bonferroni-corrected for `test_count` calls.
bool has_superchain_effect(std::span<const double> values, const SuperchainLayout& superchains,
                           int test_count, double false_alarm_probability);

/// Returns the z that a standard normal exceeds with probability `p`, for small `p`, within 0.01.
double compute_upper_normal_quantile(double p);

/// Returns Hill's estimate of the tail index of exp(log_weights), from their top 2.3%.
double estimate_tail_index(std::vector<double> log_weights);

}  // namespace hastings
