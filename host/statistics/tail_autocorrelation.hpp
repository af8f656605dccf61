// The integrated autocorrelation time of a tail's indicator, which gives the ESS of a quantile.
#pragma once

#include <cstddef>
#include <span>

namespace hastings {

/// Whether each draw of a subsample is in the tail.
struct TailIndicators {
  std::span<const char> flags;  ///< Indexed [draw][chain].
  std::size_t chain_count = 0;
  double stride = 1;  ///< The number of retained draws between consecutive draws of `flags`.
};

/// Returns the indicator's integrated autocorrelation time, in retained draws.
///
/// A subsample cannot resolve a time below its stride, and has few independent tail draws if the
/// chains mix slowly. The result is therefore a posterior mean: the subsample's time updates a
/// lognormal prior around `prior_time`, which the caller estimates from all draws.
double estimate_tail_autocorrelation_time(const TailIndicators& indicators, double prior_time);

}  // namespace hastings
