// Discrete and periodic parameters, tempering, and groups.
#include <cmath>
#include <string>
#include <vector>

#include "tests/backends/backend.hpp"

namespace hastings::tests {

HASTINGS_ON_EVERY_BACKEND(Targets);

Data make_discrete_data(double max_index) {
  Data data;
  return data.set("weights", std::vector<double>{1, 2, 7}).set("max_index", max_index);
}

TEST_P(Targets, MixesIntegersAndAnglesUnderEveryMethod) {
  for (const Method method : list_built_in_methods()) {
    const Result result =
        run_model("discrete", make_discrete_data(2), {.ess = 4000, .proposal = method});
    SCOPED_TRACE(result.proposal);
    EXPECT_TRUE(has_converged(result));
    const Summary& die = result["die"];
    ASSERT_EQ(die.probabilities.size(), 6U);
    EXPECT_EQ(die.probabilities.front().value, -2);
    for (const ValueProbability& face : die.probabilities) {
      EXPECT_TRUE(is_within_error(face.probability, 1.0 / 6, std::sqrt(5.0 / 36 / die.ess)))
          << face.value;
    }
    EXPECT_TRUE(has_mean(result["k"], 1.6));
    EXPECT_TRUE(has_mean(result["cos"], 0.697775));
    EXPECT_TRUE(has_mean(result["sin"], 0));
    ASSERT_TRUE(result["angle"].circular);
    EXPECT_NEAR(result["angle"].circular.value_or(CircularSummary{}).resultant_length,
                std::hypot(result["cos"].mean, result["sin"].mean), 1e-9);
  }
}

TEST_P(Targets, SingleChainVisitsEverySumOfTwoBits) {
  const Result result = run_model("discrete", make_discrete_data(2),
                                  {.chains = 1, .steps = 20'000, .init = {{"bits", 0}}});
  std::vector<double> frequencies(3);
  for (std::size_t draw = 0; draw < result.draws.size(); ++draw) {
    frequencies[static_cast<std::size_t>(result.draws(draw, 0, 5))] += 1.0 / result.draws.size();
  }
  const double standard_error = 0.5 / std::sqrt(result["sum"].ess);
  EXPECT_TRUE(is_within_error(frequencies[0], 0.25, standard_error));
  EXPECT_TRUE(is_within_error(frequencies[1], 0.5, standard_error));
}

TEST_P(Targets, CountsEveryRetainedDrawOnceInTheHistogram) {
  const Options unthinned{.chains = 70, .warmup = 0, .steps = 150, .scale = 2};
  Options thinned = unthinned;
  thinned.thin = 3;
  const Options tempered{.chains = 70, .warmup = 100, .steps = 50, .temper = true};
  for (const Options& options : {unthinned, thinned, tempered}) {
    const Result result = run_model("discrete", make_discrete_data(2), options);
    ASSERT_EQ(result.draws.size() * result.draws.chains, result.proposals / options.thin);
    std::size_t value_count = 0;
    for (std::size_t quantity = 0; quantity < result.summaries.size(); ++quantity) {
      for (const auto [value, probability] : result.summaries[quantity].probabilities) {
        double count = 0;
        for (std::size_t i = quantity; i < result.draws.values.size(); i += result.draws.columns)
          count += result.draws.values[i] == static_cast<double>(value) ? 1 : 0;
        EXPECT_NEAR(probability * result.proposals / options.thin, count, 1e-6);
        ++value_count;
      }
    }
    EXPECT_GT(value_count, 3U);
  }
}

TEST_P(Targets, ReportsAnOutOfRangeIntegerIndex) {
  EXPECT_THAT(get_run_error("discrete", make_discrete_data(3)), HasSubstr("indexes weights at 3"));
}

TEST_P(Targets, TemperedRandomWalkUpdatesAllCoordinatesJointly) {
  const Draws draws =
      run_model(
          "correlated_normal", {},
          {.chains = 64, .warmup = 300, .steps = 100, .proposal = Method::gaussian, .temper = true})
          .draws;
  int move_count = 0;
  for (std::size_t draw = 1; draw < draws.size(); ++draw) {
    const bool has_moved = draws(draw, 0, 0) != draws(draw - 1, 0, 0);
    EXPECT_EQ(draws(draw, 0, 1) != draws(draw - 1, 0, 1), has_moved);
    move_count += has_moved ? 1 : 0;
  }
  EXPECT_GT(move_count, 10);
}

TEST_P(Targets, AcceptsARegressionWithNoRowsOrNoColumns) {
  const auto run_regression = [](std::size_t row_count, std::size_t column_count) {
    Data data;
    data.set("X", Array{{row_count, column_count}, {}}).set("y", std::vector<double>(row_count, 1));
    return sample(load_test_model("regression"), data,
                  with_backend({.warmup = 100, .steps = 100, .scale = 1}));
  };
  const Result prior = run_regression(0, 3);
  EXPECT_TRUE(has_mean(prior["beta[2]"], 0));
  // The posterior mean for 40 successes under a standard normal prior, computed by quadrature.
  EXPECT_TRUE(has_mean(run_regression(40, 0)["alpha"], 2.73446));
}

TEST_P(Targets, TemperingEstimatesModeWeightsFromOneInitialMode) {
  const Result result =
      run_model("univariate", make_model_data(densities::bimodal),
                {.chains = 128, .ess = 4000, .init = {{"x", -10}}, .temper = true});
  EXPECT_TRUE(has_converged(result));
  EXPECT_TRUE(has_mean(result["below"], 0.25));
  const Tempering tempering = result.tempering.value_or(Tempering{});
  EXPECT_GE(tempering.round_trips, 128U);
  for (const double rate : tempering.swap_rates) EXPECT_GT(rate, 0.3);
}

TEST_P(Targets, EstimatesTheLogEvidence) {
  const auto expect_log_evidence = [&](int density, double expected) {
    const Tempering tempering = run_model("univariate", make_model_data(density),
                                          {.chains = 128, .ess = 4000, .temper = true})
                                    .tempering.value_or(Tempering{});
    EXPECT_TRUE(is_within_error(tempering.log_evidence, expected, tempering.log_evidence_se));
    EXPECT_LT(tempering.log_evidence_se, 0.05);
  };
  expect_log_evidence(densities::uniform_prior, -std::log(20));
  // The level at beta = 0 must also sample the region where the likelihood is zero.
  expect_log_evidence(densities::half_likelihood, -std::log(2));
}

TEST_P(Targets, DoesNotTemperTheJacobian) {
  const Tempering tempering = run_model("interval", make_model_data(densities::beta),
                                        {.chains = 128, .ess = 4000, .temper = true})
                                  .tempering.value_or(Tempering{});
  EXPECT_TRUE(is_within_error(tempering.log_evidence, 0, tempering.log_evidence_se));
}

TEST_P(Targets, FitsEachGroupIndependently) {
  constexpr int group_count = 24;
  constexpr int invalid_group = 5;
  std::vector<double> labels;
  std::vector<double> y;
  for (int group = 0; group < group_count; ++group) {
    labels.insert(labels.end(), group + 1, group);
    y.insert(y.end(), group + 1, group == invalid_group ? INFINITY : group);
  }
  Data data;
  data.set("g", labels).set("y", y);
  std::vector<Result> results;
  const GroupTotals totals = sample_by(load_test_model("group_mean"), data, "g",
                                       with_backend({.chains = 32, .split = {"y"}}),
                                       [&](const Result& result) { results.push_back(result); });
  ASSERT_EQ(results.size(), 24U);
  EXPECT_EQ(totals.converged, 23U);
  EXPECT_THAT(results[invalid_group].error, HasSubstr("y[0] = inf (row 1)"));
  for (int group = 0; group < group_count; ++group) {
    if (group == invalid_group) continue;
    const double precision = group + 1 + 0.01;
    EXPECT_EQ(results[group].group, std::to_string(group));
    // The standard errors are estimated from only 32 chains, so the tolerance is 25% wider.
    EXPECT_TRUE(is_within_error(results[group]["mu"].mean, group * (group + 1) / precision,
                                1.25 * results[group]["mu"].mcse_mean));
    EXPECT_TRUE(has_sd(results[group]["mu"], 1 / std::sqrt(precision)));
    EXPECT_EQ(results[group].draws.chains * results[group].draws.size(), 128U);
  }
}

TEST_P(Targets, RejectsGroupsThatDifferInDimension) {
  Data data;
  data.set("g", std::vector<double>{1, 1, 2}).set("sd", std::vector<double>{1, 1, 1});
  EXPECT_THAT(get_error_message([&] {
                sample_by(load_test_model("normals"), data, "g", with_backend({.split = {"sd"}}),
                          [](const Result&) {});
              }),
              HasSubstr("differ in dimension"));
}

}  // namespace hastings::tests
