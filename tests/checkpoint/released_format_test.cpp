// Output directories in checkpoint format 1 open and resume. tests/fixtures/version_1/README.md
// describes each.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "host/support/hash.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {

class FormatOne : public ::testing::Test {
 protected:
  /// Copies the fixture `name` to a temporary directory, and returns the options that resume it.
  Options open_fixture(const std::string& name) {
    std::filesystem::copy(fixtures / name, directory.path);
    return open_run(directory.path).options;
  }

  /// The exact posterior mean of mu, given the sum and the number of the observations.
  static double compute_posterior_mean(double sum, int count) { return sum / (count + 0.01); }

  Model load_fixture_model(const std::string& name) const {
    return Model::from_file(fixtures /
                            (name == "user_defined" ? "model_with_proposal.hpp" : "model.hpp"));
  }

  static std::vector<double> read_stored_values(const std::filesystem::path& output_directory) {
    const std::string bytes = read_file(output_directory / "draws.store").value();
    std::vector<double> values(bytes.size() / sizeof(double));
    std::memcpy(values.data(), bytes.data(), values.size() * sizeof(double));
    return values;
  }

  nlohmann::json read_stored_summary(const std::string& name) const {
    return nlohmann::json::parse(std::ifstream(fixtures / name / "summary.json"));
  }

  /// Expects `result` to have every value of `stored_summary`, except timings and message text.
  static void expect_summary_matches(const Result& result, const nlohmann::json& stored_summary) {
    constexpr double relative_tolerance = 1e-9;
    const nlohmann::json actual_values = nlohmann::json::parse(to_json(result)).flatten();
    const nlohmann::json expected_values = stored_summary.flatten();
    ASSERT_TRUE(expected_values.contains("/parameters/mu/ess"));
    for (const auto& [key, expected] : expected_values.items()) {
      if (key.starts_with("/seconds/") || key.starts_with("/warnings/")) continue;
      ASSERT_TRUE(actual_values.contains(key)) << key;
      if (expected.is_number_float()) {
        EXPECT_NEAR(actual_values[key].get<double>(), expected.get<double>(),
                    relative_tolerance * std::abs(expected.get<double>()))
            << key;
      } else {
        EXPECT_EQ(actual_values[key], expected) << key;
      }
    }
  }

  const std::filesystem::path fixtures = get_source_path("tests/fixtures/version_1");
  const Data data = read_data({fixtures / "data.csv"});
  const ScopedDirectory directory;
};

class FormatOneRun : public FormatOne, public ::testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Fixtures, FormatOneRun,
                         ::testing::Values("plain", "tempered", "user_defined", "warmup",
                                           "warmup_scale_search", "warmup_componentwise"),
                         [](const auto& parameter) { return parameter.param; });

TEST_P(FormatOneRun, ResumesToThePosteriorAndPreservesStoredDraws) {
  Options options = open_fixture(GetParam());
  options.steps = 4000;
  const Result result = sample(load_fixture_model(GetParam()), data, options);

  EXPECT_EQ(result.seed, 2027U);
  EXPECT_EQ(result.chains, 32U);
  EXPECT_EQ(result.steps, 4000U);
  EXPECT_EQ(result.tempering.has_value(), GetParam() == "tempered");
  EXPECT_TRUE(has_mean(result["mu"], compute_posterior_mean(21, 6)));
  EXPECT_TRUE(has_mean(result["rate"], 3));
  const auto stored_draws = read_file(fixtures / GetParam() / "draws.store").value_or("missing");
  EXPECT_TRUE(read_file(directory.path / "draws.store").value_or("").starts_with(stored_draws));
}

class FormatOneFinishedRun : public FormatOneRun {};

INSTANTIATE_TEST_SUITE_P(Fixtures, FormatOneFinishedRun,
                         ::testing::Values("plain", "tempered", "user_defined"),
                         [](const auto& parameter) { return parameter.param; });

TEST_P(FormatOneFinishedRun, ReproducesItsSummaryWithoutNewSteps) {
  const Result result = sample(load_fixture_model(GetParam()), data, open_fixture(GetParam()));
  expect_summary_matches(result, read_stored_summary(GetParam()));
}

class FormatOneFunctionRun : public FormatOneRun {};

INSTANTIATE_TEST_SUITE_P(Fixtures, FormatOneFunctionRun, ::testing::Values("warming", "sampling"),
                         [](const auto& parameter) { return parameter.param; });

TEST_P(FormatOneFunctionRun, ResumesToTheGammaMean) {
  const Model gamma =
      Model::from_function([](std::span<const double> x) { return 2 * std::log(x[0]) - x[0]; }, 1);
  Options options = open_fixture(GetParam());
  EXPECT_EQ(options.seed, 2027U);
  options.steps = 2000;
  const Result result = sample(gamma, {}, options);
  EXPECT_EQ(result.chains, 8U);
  EXPECT_EQ(result.steps, 2000U);
  EXPECT_TRUE(has_mean(result["x[0]"], 3));
}

TEST_F(FormatOne, RejectsALaterVersionNumber) {
  open_fixture("plain");
  // The checksum excludes the title line, so only the version check can fail.
  const std::filesystem::path file = directory.path / "checkpoint";
  const std::string bytes = read_file(file).value_or("");
  ASSERT_TRUE(bytes.starts_with("hastings checkpoint 1\n"));
  std::ofstream(file, std::ios::binary)
      << "hastings checkpoint 3" << bytes.substr(bytes.find('\n'));

  EXPECT_THAT(get_error_message([&] { open_run(directory.path); }),
              ::testing::AllOf(HasSubstr(file.string()), HasSubstr("later release"),
                               HasSubstr("versions up to 2")));
}

TEST_F(FormatOne, ReplaysFinishedGroups) {
  std::vector<Result> results;
  sample_by(load_fixture_model("groups"), data, "g", open_fixture("groups"),
            [&](const Result& result) { results.push_back(result); });

  ASSERT_EQ(results.size(), 3U);
  EXPECT_EQ(results[0].group, "100000");
  EXPECT_EQ(results[1].group, "0.00001");
  EXPECT_NEAR(results[2]["mu"].mean, 5.44, 0.005);
  EXPECT_FALSE(results[2].converged);
  EXPECT_THAT(results[2].warnings, Contains(HasSubstr("did not reach an ESS of 100")));
  const nlohmann::json stored_summaries = read_stored_summary("groups");
  for (std::size_t group = 0; group < results.size(); ++group) {
    SCOPED_TRACE(group);
    const Result& result = results[group];
    expect_summary_matches(result, stored_summaries.at(group));
    ASSERT_EQ(result.diagnostics.size(), 1U);
    EXPECT_EQ(result.diagnostics.front().code, DiagnosticCode::low_ess);
    EXPECT_THAT(result.warnings, ::testing::ElementsAre(result.diagnostics.front().message));
  }
}

TEST_F(FormatOne, ResumesGroupsOfJsonDataWithItsImplicitSplit) {
  const Data json_data = read_data({fixtures / "data.json"});
  Options options = open_fixture("json_groups");
  // The first pass reads format 1, and the second reads the split that the first recorded.
  for (const std::uint64_t step_count : {400U, 500U}) {
    options.steps = step_count;
    std::vector<Result> results;
    sample_by(load_fixture_model("json_groups"), json_data, "g", options,
              [&](const Result& result) { results.push_back(result); });
    ASSERT_EQ(results.size(), 2U);
    EXPECT_TRUE(has_mean(results[1]["mu"], compute_posterior_mean(7, 2)));
    options = open_run(directory.path).options;
    EXPECT_THAT(options.split, ::testing::ElementsAre("g", "y"));
  }
}

TEST_F(FormatOne, KeepsTheDefaultThinningThatDropsChains) {
  Options options = open_fixture("default_keep");
  // The second pass reads format 2. Its length makes the run drop 76 of its 1,100 chains.
  for (const std::uint64_t step_count : {2U, 130U}) {
    options.steps = step_count;
    options.output.value().csv = true;
    sample(load_fixture_model("default_keep"), data, options);
    options = open_run(directory.path).options;
  }
  const std::vector<double> stored = read_stored_values(fixtures / "default_keep");
  EXPECT_TRUE(std::ranges::starts_with(read_stored_values(directory.path), stored));
  const Data draws = read_data({directory.path / "draws.csv"});
  EXPECT_EQ(draws.array(".chain").values.back(), 1024);
  EXPECT_EQ(draws.array(".iteration").values.back(), 65);
  // The second row of draws.store has step 2, which is each chain's first stored draw.
  const std::vector<double> values = read_stored_values(directory.path);
  for (const std::size_t chain : {0U, 1023U})
    EXPECT_EQ(draws.array("mu").values[chain * 65], values[(1100 + chain) * 3]);
}

TEST_F(FormatOne, KeepsTheDefaultShapeOfGroups) {
  sample_by(load_fixture_model("default_keep_groups"), data, "g",
            open_fixture("default_keep_groups"), [](const Result& /*result*/) {});
  const std::vector<double> stored = read_stored_values(fixtures / "default_keep_groups");
  const Data draws = read_data({directory.path / "draws.csv"});
  const std::vector<double>& mu = draws.array("mu[group=0.00001]").values;
  ASSERT_EQ(mu.size(), 128U);
  // The second group has 4 chains of 32 draws.
  for (std::size_t i = 0; i < mu.size(); ++i)
    EXPECT_EQ(mu[i], stored[(128 + i % 32 * 4 + i / 32) * 3]);
}

TEST_F(FormatOne, RefitsGroupsForANewStepCount) {
  Options options = open_fixture("groups");
  options.steps = 500;
  std::vector<Result> results;
  sample_by(load_fixture_model("groups"), data, "g", options,
            [&](const Result& result) { results.push_back(result); });

  ASSERT_EQ(results.size(), 3U);
  EXPECT_EQ(results[2].steps, 500U);
  EXPECT_TRUE(has_mean(results[2]["mu"], compute_posterior_mean(11, 2)));
}

}  // namespace hastings::tests
