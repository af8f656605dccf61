// The search for modes: what it finds, how it starts the chains, and what it reports.
#include <vector>

#include "tests/test_support.hpp"

namespace hastings::tests {

Result sample_two_normals(std::vector<double> settings, Options options = {}) {
  options.seed = get_test_seed();
  return sample(load_test_model("two_normals"), Data().set("settings", std::move(settings)),
                options);
}

Result sample_aliases(double height, Options options = {}) {
  options.seed = get_test_seed();
  options.chains = 128;
  options.steps = 256;
  return sample(load_test_model("aliases"), Data().set("height", std::vector{height}), options);
}

TEST(ModeSearch, WeighsDistantNarrowAndConcentricModes) {
  for (const std::vector<double>& settings : {std::vector<double>{10, 0.5, -2, 0.3, 2, 1},
                                              {20, 0.5, 0, 1, 5, 1},
                                              {1, 0.02, 0, 1, 700, 1},
                                              {3, 0.5, 0, 1, 0, 0.03}}) {
    SCOPED_TRACE(::testing::PrintToString(settings));
    const Result result = sample_two_normals(settings);
    EXPECT_TRUE(has_converged(result));
    EXPECT_TRUE(has_mean(result["in_first"], settings[1]));
    EXPECT_EQ(result.modes.size(), settings[2] == settings[4] ? 1 : 2);
  }
}

TEST(ModeSearch, ReportsTheWeightAndMeanOfEachMode) {
  const Result result = sample_two_normals({2, 0.25, -30, 1, 10, 2});
  ASSERT_EQ(result.modes.size(), 2);
  // The table uses at least an eighth of the draws for weights, and 256 for each mean.
  const double weight_error = std::sqrt(8) * result["in_first"].mcse_mean;
  EXPECT_TRUE(is_within_error(result.modes[0].weight, 0.75, weight_error));
  EXPECT_NEAR(result.modes[0].weight + result.modes[1].weight, 1, 1e-12);
  EXPECT_TRUE(is_within_error(result.modes[0].mean[0], 10, 2.0 / 16));
  EXPECT_TRUE(is_within_error(result.modes[1].mean[1], -30, 1.0 / 16));
  EXPECT_GT(result.mode_search.value().starts, 0);
}

TEST(ModeSearch, WorksInSinglePrecisionAndWithFewChains) {
  for (const Options& options : {Options{.precision = Precision::f32}, Options{.chains = 4}}) {
    const Result result = sample_two_normals({4, 0.7, 0, 1, 20, 1}, options);
    EXPECT_TRUE(has_converged(result));
    EXPECT_TRUE(has_mean(result["in_first"], 0.7));
  }
}

TEST(ModeSearch, FailsAWalkThatCannotCrossBetweenModes) {
  const Result result =
      sample_two_normals({10, 0.8, 0, 1, 30, 1}, {.steps = 200, .proposal = Method::componentwise});
  EXPECT_FALSE(result.converged);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("rarely cross between the 2 modes")));
}

TEST(ModeSearch, IsNotClaimedByARunWithAFixedScale) {
  const Result result = sample_two_normals({1, 0.5, 0, 1, 1, 1}, {.steps = 100, .scale = 2});
  EXPECT_FALSE(result.mode_search.has_value());
  EXPECT_TRUE(result.modes.empty());
}

TEST(ModeSearch, RunsForEachGroup) {
  const Data data =
      Data()
          .set("group", std::vector<double>{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1})
          .set("settings", std::vector<double>{2, 0.5, 0, 1, 20, 1, 2, 0.2, -5, 1, 40, 1});
  std::vector<Result> results;
  sample_by(load_test_model("two_normals"), data, "group",
            {.seed = get_test_seed(), .split = {"settings"}},
            [&](const Result& result) { results.push_back(result); });
  ASSERT_EQ(results.size(), 2);
  EXPECT_TRUE(has_mean(results[0]["in_first"], 0.5));
  EXPECT_TRUE(has_mean(results[1]["in_first"], 0.2));
}

TEST(ModeSearch, KeepsTheBasinOfAPartialStart) {
  const Result result = sample_aliases(60, {.init = {{"x", 7.0001}}});
  EXPECT_TRUE(has_converged(result));
  EXPECT_TRUE(has_mean(result["x"], 7));
}

TEST(ModeSearch, FailsARunWithThousandsOfEqualModes) {
  const Result result = sample_aliases(0);
  EXPECT_FALSE(result.converged);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("too many separate modes")));
}

TEST(ModeSearch, ResumesFromWithinTheSearch) {
  const std::vector<double> settings{3, 0.4, 0, 1, 30, 1};
  const Result expected = sample_two_normals(settings, {.chains = 64, .steps = 100});
  const ScopedDirectory directory;
  int poll_count = 0;
  Options options{.chains = 64, .steps = 100, .output = Output{directory.path}};
  options.callbacks.cancelled = [&] { return ++poll_count > 10; };
  const Result partial = sample_two_normals(settings, options);
  ASSERT_TRUE(partial.interrupted);
  ASSERT_FALSE(partial.mode_search.has_value());
  const Result resumed = sample_two_normals(settings, open_run(directory.path).options);
  EXPECT_EQ(resumed["x[0]"].mean, expected["x[0]"].mean);
  EXPECT_EQ(resumed.modes.at(1).mean, expected.modes.at(1).mean);
}

}  // namespace hastings::tests
