// The Metropolis-Hastings step, tested for defects that other samplers have had.
#include <algorithm>
#include <cmath>
#include <hastings/finite.hpp>
#include <numbers>
#include <utility>
#include <vector>

#include "tests/backends/backend.hpp"

namespace hastings::tests {

HASTINGS_ON_EVERY_BACKEND(Step);

/// Returns the binomial standard error of `rate` over all proposals, doubled because a chain's
/// acceptances are autocorrelated.
double compute_rate_error(double rate, const Result& result) {
  return 2 * std::sqrt(rate * (1 - rate) / result.proposals);
}

TEST_P(Step, CountsEveryProposalRegardlessOfThinning) {
  for (const std::uint64_t thin : {1, 50}) {
    const Result result = run_model("univariate", make_model_data(densities::normal),
                                    {.warmup = 100, .steps = 1000, .thin = thin, .scale = 2.4});
    EXPECT_EQ(result.proposals, 512'000U);
    EXPECT_TRUE(
        is_within_error(result.acceptance_rate, 0.44228, compute_rate_error(0.44228, result)));
    EXPECT_TRUE(has_mean(result["square"], 1));
  }
}

TEST_P(Step, LongRunningProposalCountExceeds32Bits) {
  const Result result = run_model("normals", make_normals_data({1}),
                                  {.precision = Precision::f32,
                                   .chains = 65'536,
                                   .warmup = 100,
                                   .steps = 70'000,
                                   .thin = 70'000,
                                   .scale = 2.4});
  EXPECT_EQ(result.proposals, 4'587'520'000U);
  EXPECT_TRUE(is_within_error(result.acceptance_rate, 2 / std::numbers::pi * std::atan(2 / 2.4),
                              compute_rate_error(0.44, result)));
}

TEST_P(Step, RejectsAndReportsNanDensities) {
  const Result result = run_model("univariate", make_model_data(densities::unconstrained_gamma),
                                  {.warmup = 200, .steps = 500, .scale = 3});
  EXPECT_TRUE(has_converged(result));
  EXPECT_TRUE(has_mean(result["x"], 3));
  EXPECT_TRUE(has_mean(result["square"], 12));
  EXPECT_GT(result.nan_rejections, 0U);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("NaN")));
}

TEST_P(Step, ReportsThePointOfAnInfiniteDensity) {
  EXPECT_THAT(get_run_error("univariate", make_model_data(densities::infinite_above_three),
                            {.steps = 100, .scale = 2.4}),
              HasSubstr("+infinity at x = "));
}

TEST_P(Step, ReportsAnInvalidInitialPoint) {
  EXPECT_THAT(get_run_error("univariate", make_model_data(densities::exponential),
                            {.init = {{"x", -5}}, .scale = 1}),
              HasSubstr("start x = -5"));
  EXPECT_THAT(get_run_error("univariate", make_model_data(densities::empty_support), {.scale = 1}),
              HasSubstr("found no start"));
  EXPECT_THAT(
      get_run_error("interval", make_model_data(densities::beta), {.init = {{"x", 2}}, .scale = 1}),
      HasSubstr("start x = 2"));
}

TEST_P(Step, RepeatsTheCurrentStateOnRejection) {
  const Result result =
      run_model("univariate", make_model_data(densities::unit_interval, 0, 0, 0, 0.1),
                {.warmup = 200, .steps = 500, .scale = 0.2});
  EXPECT_TRUE(has_mean(result["below"], 0.1));
  EXPECT_FALSE(has_mean(result["below"], 0.071));
}

TEST_P(Step, AddsTheJacobian) {
  const Result result = run_model("interval", make_model_data(densities::beta),
                                  {.warmup = 100, .steps = 300, .scale = 2});
  EXPECT_TRUE(has_mean(result["x"], 2.0 / 7));
  EXPECT_FALSE(has_mean(result["x"], 0.2));
}

TEST_P(Step, StaysInsideAnIntervalAtAVeryLargeScale) {
  const Result result = run_model("interval", make_model_data(densities::flat, 0, 100),
                                  {.warmup = 0, .steps = 250, .scale = 1e4});
  ASSERT_EQ(result.draws.size(), 250U);
  EXPECT_EQ(result.nan_rejections, 0U);
  for (std::size_t i = 0; i < result.draws.values.size(); i += result.draws.columns) {
    ASSERT_TRUE(result.draws.values[i] > 0 && result.draws.values[i] < 100)
        << result.draws.values[i];
  }
}

TEST_P(Step, NeedsNoNormalisingConstant) {
  EXPECT_TRUE(has_mean(run_model("univariate", make_model_data(densities::normal, 0, 1, 1e6),
                                 {.warmup = 100, .steps = 300, .scale = 2.4})["square"],
                       1));
}

TEST_P(Step, RejectsSinglePrecisionOnlyIfRoundingIsSignificant) {
  const Options f32_options{.precision = Precision::f32, .warmup = 100, .steps = 300, .scale = 2.4};
  EXPECT_TRUE(has_mean(
      run_model("univariate", make_model_data(densities::normal), f32_options)["square"], 1));
  EXPECT_THAT(
      get_run_error("univariate", make_model_data(densities::normal, 0, 1, 1e8), f32_options),
      HasSubstr("f32"));
  // The spacing of f32 at this Julian date is 0.25, far above the sd.
  Options julian_date_options = f32_options;
  julian_date_options.init = {{"x", 2459000.5}};
  julian_date_options.scale = 0.002;
  EXPECT_THAT(get_run_error("univariate", make_model_data(densities::normal, 2459000.5, 0.001),
                            julian_date_options),
              HasSubstr("f32"));
}

TEST_P(Step, RunsTheDefaultProposalInSinglePrecision) {
  const std::vector<double> sd{0.01, 1, 100};
  const Result result = run_model("normals", make_normals_data(sd), {.precision = Precision::f32});
  EXPECT_EQ(result.precision, "f32");
  EXPECT_EQ(result.proposal, "auto");
  EXPECT_TRUE(has_converged(result));
  for (std::size_t i = 0; i < sd.size(); ++i) {
    EXPECT_TRUE(has_mean(result.summaries[i], 0));
    EXPECT_TRUE(has_sd(result.summaries[i], sd[i]));
  }
}

TEST_P(Step, AppliesTheHastingsRatio) {
  const Options options{.warmup = 200, .steps = 500};
  const Result gamma = sample(load_model("samples/gamma_proposal.hpp"), {}, with_backend(options));
  EXPECT_EQ(gamma.proposal, "model");
  EXPECT_TRUE(has_mean(gamma.summaries[0], 3));
  EXPECT_TRUE(has_mean(run_model("user_proposals", make_model_data(user_proposals::independent, 2),
                                 options)["square"],
                       1));
  EXPECT_TRUE(has_mean(
      run_model("user_proposals", make_model_data(user_proposals::drifting, 1), options)["x"], 0));
}

TEST_P(Step, MeanAssertionDetectsABiasedSampler) {
  const Result result = run_model("wrongly_symmetric", {}, {.warmup = 200, .steps = 500});
  EXPECT_FALSE(has_mean(result["x"], 3));
  EXPECT_TRUE(has_mean(result["x"], 2));
}

TEST_P(Step, UsesIndependentRandomStreamsPerChainAndSeed) {
  constexpr std::size_t chain_count = 131'072;
  const auto sample_paths = [&](std::uint64_t seed) {
    const Draws draws = run_model("univariate", make_model_data(densities::flat),
                                  {.seed = seed,
                                   .chains = chain_count,
                                   .warmup = 0,
                                   .steps = 2,
                                   .init = {{"x", 0}},
                                   .scale = 1,
                                   .keep = keep_all})
                            .draws;
    std::vector<std::pair<double, double>> paths(chain_count);
    for (std::size_t c = 0; c < chain_count; ++c) paths[c] = {draws(0, c, 0), draws(1, c, 0)};
    return paths;
  };
  const auto first_paths = sample_paths(get_test_seed());
  for (const std::size_t chain_offset : {1, 1024, 65'536}) {
    double product = 0;
    for (std::size_t c = 0; c + chain_offset < chain_count; ++c)
      product += first_paths[c].first * first_paths[c + chain_offset].first;
    EXPECT_TRUE(is_within_error(product, 0, std::sqrt(chain_count - chain_offset))) << chain_offset;
  }
  auto all_paths = sample_paths(get_test_seed() + 1);
  all_paths.append_range(first_paths);
  std::ranges::sort(all_paths);
  EXPECT_EQ(std::ranges::adjacent_find(all_paths), all_paths.end());
}

TEST_P(Step, ExcludesPaddingFromEveryStatistic) {
  for (const std::uint64_t chain_count : {1, 17, 1000}) {
    const Result result = run_model("normals", make_normals_data(std::vector<double>(16, 1)),
                                    {.chains = chain_count,
                                     .warmup = 0,
                                     .steps = 40,
                                     .init = {{"x", 0}},
                                     .scale = 0.3,
                                     .keep = keep_all});
    const Draws& draws = result.draws;
    ASSERT_EQ(draws.chains, chain_count);
    double sum = 0;
    double move_count = 0;
    for (std::size_t draw = 0; draw < draws.size(); ++draw) {
      for (std::size_t c = 0; c < chain_count; ++c) {
        sum += draws(draw, c, 15);
        move_count += draws(draw, c, 15) != (draw == 0 ? 0 : draws(draw - 1, c, 15)) ? 1 : 0;
      }
    }
    EXPECT_NEAR(result["x[15]"].mean, sum / (40.0 * chain_count), 1e-12);
    EXPECT_DOUBLE_EQ(result.acceptance_rate, move_count / (40.0 * chain_count));
  }
}

TEST_P(Step, ThinsToExactSteps) {
  Options options{.warmup = 10, .steps = 10, .scale = 1};
  const Draws unthinned =
      run_model("univariate", make_model_data(densities::normal), options).draws;
  options.thin = 3;
  const Draws thinned = run_model("univariate", make_model_data(densities::normal), options).draws;
  ASSERT_EQ(thinned.steps, (std::vector<std::int64_t>{3, 6, 9}));
  for (std::size_t draw = 0; draw < 3; ++draw) {
    for (std::size_t c = 0; c < unthinned.chains; ++c)
      ASSERT_EQ(thinned(draw, c, 0), unthinned(3 * draw + 2, c, 0));
  }
  options.thin = 11;
  EXPECT_THAT(get_run_error("univariate", make_model_data(densities::normal), options),
              HasSubstr("--thin 11"));
}

TEST_P(Step, IncrementalAdvanceMatchesASingleRun) {
  const Options options = with_backend({.chains = 70, .steps = 800, .keep = keep_all});
  Sampler sampler(load_test_model("univariate"), make_model_data(densities::unconstrained_gamma),
                  options);
  for (int call = 0; call < 10; ++call) sampler.advance(80);
  const Result expected =
      run_model("univariate", make_model_data(densities::unconstrained_gamma), options);
  EXPECT_EQ(expected.draws.size(), 800U);
  EXPECT_EQ(sampler.result().draws.values, expected.draws.values);
  EXPECT_EQ(sampler.result()["x"].mean, expected["x"].mean);
}

TEST_P(Step, RunsAModelThatBranches) {
  Data data;
  data.set("table", Array{{2, 5}, {16777217, 0, 0, 0, 0, 0, 0, 0, 0, 2}}).set("threshold", 1e9);
  const Options options{.precision = Precision::f32, .warmup = 100, .steps = 300, .scale = 3};
  const Result result = run_model("branching", data, options);
  EXPECT_TRUE(has_mean(result["x"], 2 * std::sqrt(2 / std::numbers::pi)));
  EXPECT_EQ(result["exact"].mean, 1);
  EXPECT_THAT(get_run_error("branching", data.set("threshold", 12.5),
                            {.precision = Precision::f32, .warmup = 0, .steps = 300, .scale = 9}),
              HasSubstr("indexes table at 10"));
}

TEST_P(Step, StoresALargeStateOutsideRegisters) {
  std::vector<double> sd(70, 1);
  sd.back() = 0.5;
  const Result result =
      run_model("normals", make_normals_data(sd),
                {.chains = 128, .warmup = 600, .steps = 600, .thin = 20, .scale = 0.27});
  EXPECT_TRUE(has_mean(result["x[0]"], 0));
  EXPECT_TRUE(has_sd(result["x[69]"], 0.5));
}

TEST_P(Step, RunsFiniteChainsUnderBothRules) {
  const auto expect_exact_chain = [&](Rule rule, const Table& exact, double acceptance) {
    const FiniteResult result =
        sample_finite({{2, 1}, {}, rule}, with_backend({.warmup = 100, .steps = 400}));
    for (std::size_t i = 0; i < 2; ++i) {
      EXPECT_NEAR(result.transition[i][0], exact[i][0], 1e-15);
      EXPECT_NEAR(result.transition[i][1], exact[i][1], 1e-15);
      const double visit_count = result.frequencies[i] * result.run.proposals;
      EXPECT_TRUE(is_within_error(result.observed[i][0], exact[i][0],
                                  std::sqrt(exact[i][0] * exact[i][1] / visit_count)));
    }
    EXPECT_NEAR(result.exact_acceptance_rate, acceptance, 1e-15);
    EXPECT_TRUE(is_within_error(result.run.acceptance_rate, acceptance,
                                compute_rate_error(acceptance, result.run)));
    EXPECT_TRUE(is_within_error(result.frequencies[1], 1.0 / 3, result.run["state"].mcse_mean));
  };
  expect_exact_chain(Rule::hastings, {{0.75, 0.25}, {0.5, 0.5}}, 5.0 / 6);
  expect_exact_chain(Rule::product, {{11.0 / 12, 1.0 / 12}, {1.0 / 6, 5.0 / 6}}, 0.25);
}

TEST_P(Step, RunsAFiniteChainWithAnAsymmetricProposal) {
  const Table proposal_matrix{{0, 0.7, 0.3, 0, 0},
                              {0.1, 0, 0.4, 0.5, 0},
                              {0.5, 0.2, 0, 0.1, 0.2},
                              {0, 0.9, 0.1, 0, 0},
                              {0, 0, 1, 0, 0}};
  const FiniteResult result = sample_finite({{1, 2, 3, 4, 0}, proposal_matrix},
                                            with_backend({.warmup = 200, .steps = 400}));
  EXPECT_TRUE(has_mean(result.run["state"], 2));
  EXPECT_EQ(result.frequencies[4], 0);
  EXPECT_EQ(result.observed[0][3], 0);
  EXPECT_FALSE(result.reducible);
  EXPECT_EQ(result.period, 1);
}

TEST_P(Step, DetectsPeriodicAndReducibleFiniteChains) {
  EXPECT_EQ(sample_finite({{1, 1}, {{0, 1}, {1, 0}}}, with_backend()).period, 2);
  const FiniteResult reducible =
      sample_finite({{1, 1, 1}, {{0.5, 0.5, 0}, {0.5, 0.5, 0}, {0, 0, 1}}}, with_backend());
  EXPECT_TRUE(reducible.reducible);
  EXPECT_FALSE(reducible.run.converged);
  EXPECT_THAT(get_error_message([] { sample_finite({{1, 1}, {{0.5, 0.6}, {0.5, 0.5}}}); }),
              HasSubstr("row 1"));
}

}  // namespace hastings::tests
