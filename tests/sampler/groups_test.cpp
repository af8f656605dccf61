// Tests of `sample_by`, which fits each group of rows separately.
#include <cmath>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "host/model/bound_data.hpp"
#include "host/support/hash.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {

/// Splits every array that has one row per label of `g`.
std::vector<Result> sample_groups(const std::string& model_name, const Data& data,
                                  Options options) {
  options.split = Groups::list_split_candidates(data, "g");
  std::vector<Result> results;
  sample_by(load_test_model(model_name), data, "g", options,
            [&](const Result& result) { results.push_back(result); });
  return results;
}

TEST(ByGroups, CircularSummaryUsesThePeriodOfEachGroup) {
  const std::vector<double> periods{24, 12};
  Data data;
  data.set("g", periods).set("period", periods);
  const auto results = sample_groups(
      "periodic", data, {.backend = Backend::cpu, .seed = get_test_seed(), .chains = 256});
  ASSERT_EQ(results.size(), periods.size());
  for (std::size_t group = 0; group < periods.size(); ++group) {
    const Summary& time = results[group]["time"];
    const CircularSummary circular = time.circular.value_or(CircularSummary{});
    EXPECT_TRUE(is_within_error(circular.mean, periods[group] / 4, time.mcse_mean));
    EXPECT_FALSE(results[group]["variable_period"].circular);
  }
}

/// Returns data for group_mean.hpp.
Data make_single_row_groups(std::size_t group_count) {
  std::vector<double> values(group_count);
  std::iota(values.begin(), values.end(), 0.0);
  Data data;
  return data.set("g", values).set("y", values);
}

TEST(ByGroups, CancellationWithinABatchPreservesFinishedGroups) {
  const ScopedDirectory uninterrupted;
  const ScopedDirectory interrupted;
  const Data data = make_single_row_groups(40);
  int round_count = 0;
  int last_round = -1;
  Options options{.backend = Backend::cpu,
                  .seed = get_test_seed(),
                  .threads = 1,
                  .output = Output{uninterrupted.path}};
  options.callbacks.cancelled = [&] { return ++round_count == last_round; };
  sample_groups("group_mean", data, options);

  last_round = round_count + round_count / 2;
  options.output = Output{interrupted.path};
  const std::size_t finished_count = sample_groups("group_mean", data, options).size();
  EXPECT_GT(finished_count, 0U);
  EXPECT_LT(finished_count, 40U);
  EXPECT_THAT(read_file(interrupted.path / "report.html").value_or(""),
              HasSubstr("Stopped after " + std::to_string(finished_count) + " of 40"));

  options = open_run(interrupted.path).options;
  options.threads = 3;
  EXPECT_EQ(sample_groups("group_mean", data, options).size(), 40U);
  for (const char* name : {"summary.csv", "draws.store"})
    EXPECT_TRUE(read_file(interrupted.path / name) == read_file(uninterrupted.path / name)) << name;
}

TEST(ByGroups, EachGroupStoresTheRequestedDrawCount) {
  for (const auto& [thin, keep] : {std::pair{1U, 4096U}, std::pair{4U, 128U}}) {
    const Options options{
        .backend = Backend::cpu, .seed = get_test_seed(), .ess = 100, .thin = thin, .keep = keep};
    for (const Result& result : sample_groups("group_mean", make_single_row_groups(3), options))
      EXPECT_EQ(result.draws.chains * result.draws.size(), keep);
  }
}

TEST(ByGroups, GroupsWithManyChainsRunSequentially) {
  Options options{
      .backend = Backend::cpu, .seed = get_test_seed(), .threads = 1, .chains = 8192, .steps = 1};
  std::vector<std::uint64_t> finished_counts;
  options.callbacks.progress = [&](const Progress& progress) {
    finished_counts.push_back(progress.steps);
  };
  sample_groups("group_mean", make_single_row_groups(3), options);
  EXPECT_THAT(finished_counts, ::testing::ElementsAre(1U, 2U, 3U));
}

TEST(ByGroups, ResumingWithTheDefaultEssRefitsNoGroup) {
  const ScopedDirectory directory;
  const Data data = make_single_row_groups(3);
  sample_groups(
      "group_mean", data,
      {.backend = Backend::cpu, .seed = get_test_seed(), .output = Output{directory.path}});
  Options options = open_run(directory.path).options;
  options.callbacks.cancelled = [] { return true; };
  options.ess = 400;
  EXPECT_EQ(sample_groups("group_mean", data, options).size(), 3U);
  options.ess = 401;
  EXPECT_EQ(sample_groups("group_mean", data, options).size(), 0U);
}

TEST(ByGroups, SplitIsRequiredWithGroupsAndRejectedWithout) {
  const Model model = load_test_model("group_mean");
  const Data data = make_single_row_groups(2);
  EXPECT_THAT(get_error_message([&] { sample_by(model, data, "g", {}, [](const Result&) {}); }),
              HasSubstr("--split y"));
  EXPECT_THAT(get_error_message([&] { sample(model, data, {.split = {"y"}}); }),
              HasSubstr("--split needs --by"));
}

TEST(ByGroups, ResumingRejectsAnotherSplit) {
  const ScopedDirectory directory;
  const Data data = make_single_row_groups(2);
  sample_groups("group_mean", data,
                {.backend = Backend::cpu, .steps = 10, .output = Output{directory.path}});
  Options options = open_run(directory.path).options;
  EXPECT_THAT(options.split, ::testing::ElementsAre("g", "y"));
  options.split = {"g"};
  EXPECT_THAT(get_error_message([&] {
                sample_by(load_test_model("group_mean"), data, "g", options, [](const Result&) {});
              }),
              HasSubstr("the option split cannot change"));
}

TEST(ByGroups, OnlyUngroupedDataSharesLookupTables) {
  Data data = make_single_row_groups(2);
  const Groups groups(data.set("counts", std::vector<double>{1, 2, 3}), "g", {"y"});
  Layout layout;
  layout.data_names = {"y", "counts"};
  const BoundData first(groups.data(0), layout, true);
  const BoundData second(groups.data(1), layout, true, &first);
  EXPECT_EQ(second.get_views<float>()[1].values[0], 1);
  EXPECT_EQ(second.get_views<float>()[2].log_factorials,
            first.get_views<float>()[2].log_factorials);
  EXPECT_EQ(second.get_views<double>()[2].logs[2], std::log(3.0));
}

}  // namespace hastings::tests
