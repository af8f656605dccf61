// Warm-up and the diagnostics, without manual tuning.
#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <string>
#include <vector>

#include "tests/backends/backend.hpp"

namespace hastings::tests {

HASTINGS_ON_EVERY_BACKEND(Warmup);

TEST_P(Warmup, AdaptationDoesNotDependOnTheStepCount) {
  const Draws short_run = run_model("univariate", make_model_data(densities::unconstrained_gamma),
                                    {.chains = 64, .steps = 1})
                              .draws;
  const Draws long_run = run_model("univariate", make_model_data(densities::unconstrained_gamma),
                                   {.chains = 64, .steps = 10'000, .keep = keep_all})
                             .draws;
  ASSERT_EQ(short_run.values.size(), 64 * short_run.columns);
  EXPECT_TRUE(
      std::equal(short_run.values.begin(), short_run.values.end(), long_run.values.begin()));
}

TEST_P(Warmup, DoesNotDependOnTheThreadCount) {
  const Result one_thread = run_model("normals", make_normals_data({1, 2, 3}), {.threads = 1});
  const Result three_threads = run_model("normals", make_normals_data({1, 2, 3}), {.threads = 3});
  EXPECT_EQ(one_thread.draws.values, three_threads.draws.values);
  EXPECT_EQ(one_thread["x[2]"].mcse_mean, three_threads["x[2]"].mcse_mean);
  EXPECT_EQ(one_thread["x[2]"].q95, three_threads["x[2]"].q95);
}

TEST_P(Warmup, AdaptsToVeryUnequalScalesUnderEveryMethod) {
  const std::vector<double> sd{1e-9, 1, 1e7};
  for (const Method method : {Method::automatic, Method::gaussian, Method::componentwise}) {
    const Result result = run_model("normals", make_normals_data(sd), {.proposal = method});
    EXPECT_TRUE(has_converged(result));
    for (std::size_t i = 0; i < sd.size(); ++i) {
      EXPECT_TRUE(has_sd(result.summaries[i], sd[i])) << result.proposal;
      EXPECT_GE(result.summaries[i].ess, 10'000);
    }
  }
}

TEST_P(Warmup, ResolvesANarrowPeakFarFromZero) {
  const Result result = run_model(
      "interval", make_model_data(densities::normal, 2458999.5, 2459001.5, 2459000.5, 0.001));
  EXPECT_TRUE(has_mean(result["x"], 2459000.5));
  EXPECT_TRUE(has_sd(result["x"], 0.001));
  EXPECT_TRUE(is_within_error(result["x"].q95, 2459000.5 + 0.0016449, 2.2 * result["x"].mcse_mean));
  EXPECT_THAT(to_table(result), HasSubstr("2459000.50"));
  EXPECT_TRUE(has_sd(
      run_model("univariate", make_model_data(densities::normal, 2459000.5, 0.001))["x"], 0.001));
}

TEST_P(Warmup, SamplesEveryDomain) {
  Data data;
  const Result result =
      run_model("domains", data.set("alpha", std::vector<double>{1, 2, 5}), {.ess = 4000});
  EXPECT_TRUE(has_converged(result));
  const std::map<std::string, double> expected_means{{"lower_bounded", 3},
                                                     {"upper_bounded", -1.5},
                                                     {"first", 1.0 / 3},
                                                     {"second", 1.0 / 3},
                                                     {"sorted[1]", 1 / std::sqrt(std::numbers::pi)},
                                                     {"waiting_times[0]", 0.5},
                                                     {"waiting_times[1]", 1.5},
                                                     {"probabilities[0]", 0.125},
                                                     {"probabilities[2]", 0.625},
                                                     {"a", 4.5},
                                                     {"b", 0.5}};
  for (const auto& [name, mean] : expected_means) EXPECT_TRUE(has_mean(result[name], mean));
}

TEST_P(Warmup, ReportsChainsThatNeverMove) {
  const Result result = run_model("univariate", make_model_data(densities::normal),
                                  {.init = {{"x", 0.5}}, .scale = 1e12});
  EXPECT_FALSE(result.converged);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("stuck")));
  EXPECT_TRUE(std::isnan(result["x"].ess));
}

TEST_P(Warmup, DoesNotWarnAboutARareEventOrAConstant) {
  const Result result =
      run_model("univariate", make_model_data(densities::normal, 0, 1, 0, -3.090232));
  EXPECT_TRUE(has_converged(result));
  EXPECT_THAT(result.warnings, ::testing::IsEmpty());
  EXPECT_TRUE(is_within_error(result["below"].mean, 0.001, std::sqrt(0.001 / result["below"].ess)));
  EXPECT_EQ(result["below"].q95, 0);
  EXPECT_EQ(result["constant"].sd, 0);
  EXPECT_EQ(result["constant"].q05, 0.1);
}

TEST_P(Warmup, ReportsCauchyQuantilesButNoErrorOfTheMean) {
  const Result result = run_model("univariate", make_model_data(densities::cauchy));
  const Summary& x = result["x"];
  const double tail_density = 1 / (std::numbers::pi * (1 + 6.3138 * 6.3138));
  EXPECT_TRUE(is_within_error(x.q50, 0, 0.5 * std::numbers::pi / std::sqrt(x.ess)));
  EXPECT_TRUE(is_within_error(x.q95, 6.3138, 1.5 * std::sqrt(0.0475 / x.ess) / tail_density));
  EXPECT_TRUE(std::isnan(x.mcse_mean));
  EXPECT_THAT(result.warnings, Contains(HasSubstr("too heavy")));
}

TEST_P(Warmup, DoesNotConvergeOnAFlatDensity) {
  const Result result = run_model("univariate", make_model_data(densities::flat));
  EXPECT_FALSE(result.converged);
  EXPECT_THAT(result.warnings.front(), HasSubstr("x drifts"));
  EXPECT_FALSE(run_model("univariate", make_model_data(densities::flat),
                         {.warmup = 100, .steps = 500, .scale = 1})
                   .converged);
}

TEST_P(Warmup, EstimatesTheEssOfOneAutoregressiveChain) {
  const Result result =
      run_model("user_proposals", make_model_data(user_proposals::autoregressive, std::sqrt(0.19)),
                {.chains = 1, .warmup = 100, .steps = 100'000});
  // The exact ESS is 100000 (1 - 0.9) / (1 + 0.9) = 5263. Its estimate has a 6% standard error.
  EXPECT_TRUE(is_within_error(result["x"].ess, 5263, 0.06 * 5263));
  EXPECT_TRUE(has_converged(result));
}

TEST_P(Warmup, ConvergesWithFourChains) {
  const Result result = run_model("normals", make_normals_data({1, 2, 3}), {.chains = 4});
  EXPECT_TRUE(has_converged(result));
  EXPECT_TRUE(has_mean(result["x[1]"], 0));
  EXPECT_TRUE(has_sd(result["x[2]"], 3));
}

TEST_P(Warmup, DoesNotConvergeOnSeparatedModesWithoutTempering) {
  const Result result = run_model("univariate", make_model_data(densities::bimodal),
                                  {.warmup = 200, .steps = 300, .scale = 1});
  EXPECT_FALSE(result.converged);
  EXPECT_THAT(result.warnings.front(), HasSubstr("x"));
  EXPECT_FALSE(run_model("univariate", make_model_data(densities::bimodal),
                         {.warmup = 200, .steps = 300, .init = {{"x", 0}}, .scale = 1})
                   .converged);
}

}  // namespace hastings::tests
