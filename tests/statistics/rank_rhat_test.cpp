#include "host/statistics/rank_rhat.hpp"

#include <random>

#include "tests/test_support.hpp"

namespace hastings::tests {
namespace {

/// Returns the R-hat of four chains of Cauchy draws, of which the first is shifted and scaled.
double compute_cauchy_rhat(double shift, double scale) {
  std::mt19937_64 generator(get_test_seed());
  std::cauchy_distribution<double> cauchy;
  std::vector<double> values(4000);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = i % 4 == 0 ? shift + scale * cauchy(generator) : cauchy(generator);
  return compute_rank_rhat(values, 4);
}

TEST(RankRhat, DetectsADifferenceInLocationOrScaleDespiteHeavyTails) {
  EXPECT_LT(compute_cauchy_rhat(0, 1), 1.01);
  EXPECT_GT(compute_cauchy_rhat(4, 1), 1.05);
  EXPECT_GT(compute_cauchy_rhat(0, 6), 1.05);
}

TEST(RankRhat, GivesTiesTheirMeanRank) {
  // Each half has two of each value, so the variance between halves is 0.
  EXPECT_NEAR(compute_rank_rhat(std::vector<double>{0, 1, 0, 1, 1, 1, 0, 0}, 1), std::sqrt(0.75),
              1e-12);
}

TEST(RankRhat, IsUndefinedForDegenerateChains) {
  for (const std::vector<double>& values :
       {std::vector<double>{1, 2, 3}, {1, 1, 1, 1}, {1, 2, undefined, 4}})
    EXPECT_TRUE(std::isnan(compute_rank_rhat(values, 1)));
}

}  // namespace
}  // namespace hastings::tests
