#include "host/statistics/tail_autocorrelation.hpp"

#include <random>

#include "host/statistics/statistics.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {
namespace {

/// Returns the logarithms of 200 estimates, each from 4,096 draws, `stride` apart, of a two-state
/// Markov chain whose autocorrelation time is `true_time`.
std::vector<double> estimate_log_times(double true_time, double stride, double prior_time) {
  std::mt19937_64 generator(get_test_seed());
  std::bernoulli_distribution is_in_tail(0.05);
  std::bernoulli_distribution is_repeated(std::pow((true_time - 1) / (true_time + 1), stride));
  std::vector<double> log_times(200);
  std::vector<char> flags(4096);
  for (double& log_time : log_times) {
    for (std::size_t i = 0; i < flags.size(); ++i)
      flags[i] = i > 0 && is_repeated(generator) ? flags[i - 1] : is_in_tail(generator);
    log_time = std::log(estimate_tail_autocorrelation_time({flags, 1, stride}, prior_time));
  }
  return log_times;
}

TEST(TailAutocorrelation, FollowsASubsampleThatResolvesIt) {
  // The prior is 8 times too small, and the subsample removes over 80% of that error in log scale.
  EXPECT_NEAR(compute_moments(estimate_log_times(8, 1, 1)).mean, std::log(8), 0.2 * std::log(8));
}

TEST(TailAutocorrelation, FollowsThePriorBelowTheStride) {
  EXPECT_NEAR(compute_moments(estimate_log_times(3, 256, 3)).mean, std::log(3), 0.01);
}

TEST(TailAutocorrelation, IsThePriorIfTheIndicatorIsConstant) {
  for (const char flag : {char{0}, char{1}})
    EXPECT_EQ(estimate_tail_autocorrelation_time({std::vector<char>(64, flag), 4, 1}, 5), 5);
}

}  // namespace
}  // namespace hastings::tests
