// Tests the inspection of models that are compiled ahead of time, and the chain counts that follow
// from their cost.
#include <filesystem>
#include <hastings/make_model.hpp>
#include <vector>

#include "host/sampler/session.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {

/// Adds `term_count` terms of two operations each, and a Poisson term for each of the counts `y`.
struct CostlyModel {
  void operator()(auto& m) const {
    const auto x = m.parameters("x", 1)[0];
    const int term_count = int(m.scalar("term_count"));
    for (int i = 0; i < term_count; ++i) m -= x * x;
    for (const auto count : m.data("y")) m += poisson_log_lpmf(count, x);
  }
};

/// Has a 16 MiB local array, and writes one element in each page.
struct LargeArrayModel {
  void operator()(auto& m) const {
    constexpr int size = 1 << 21;
    constexpr int stride = 512;
    volatile double values[size];
    const double x = m.parameter("x");
    for (int i = size - stride; i >= 0; i -= stride) values[i] = x;
    m += normal_lpdf(double(values[0]), 3, 1);
  }
};

Data make_costly_data(double term_count, std::vector<double> counts = {}) {
  Data data;
  return data.set("term_count", std::vector{term_count}).set("y", std::move(counts));
}

Model make_costly_model() { return make_model<CostlyModel, 0, Path::scalar>(); }

RunConfig configure_costly_model(const Data& data, Options options = {}) {
  options.backend = Backend::cpu;
  return Session(make_costly_model(), data, options).config;
}

TEST(LinkedModel, InvalidDataNamesRowAndValue) {
  EXPECT_THAT(get_error_message([] { check(make_costly_model(), make_costly_data(0, {1, 2.5})); }),
              HasSubstr("poisson_log_lpmf is y[1] = 2.5 (row 2)"));
}

TEST(LinkedModel, RunsWithALocalArrayLargerThanAThreadStack) {
  const Result result = sample(make_model<LargeArrayModel, 0, Path::plain>(), {},
                               {.backend = Backend::cpu,
                                .seed = get_test_seed(),
                                .threads = 2,
                                .chains = 64,
                                .warmup = 0,
                                .steps = 4,
                                .init = {{"x", 3}},
                                .scale = 0.1});
  EXPECT_NEAR(result["x"].mean, 3, 0.1);
  EXPECT_GT(result.acceptance_rate, 0.8);
}

TEST(ChainCount, FollowsTheCountedCost) {
  for (const auto& [term_count, chain_count] :
       {std::pair{100, 1024}, {10'000, 256}, {500'000, 128}, {1'600'000, 32}}) {
    const RunConfig config = configure_costly_model(make_costly_data(term_count));
    EXPECT_NEAR(config.evaluation_cost, 2 * term_count, 10);
    EXPECT_EQ(config.chain_count, chain_count);
    EXPECT_EQ(config.warmup_chain_count, chain_count);
  }
}

TEST(ChainCount, OfAResumedRunIsTheStoredOne) {
  const ScopedDirectory directory;
  Options options{.backend = Backend::cpu, .warmup = 0, .steps = 1, .scale = 1};
  options.output.emplace().folder = directory.path;
  ASSERT_EQ(sample(make_costly_model(), make_costly_data(1), options).chains, 1024U);
  // A session does not compare the data, so other data stands for a cost that is counted anew.
  const RunConfig config =
      configure_costly_model(make_costly_data(10'000), open_run(directory.path).options);
  EXPECT_EQ(config.chain_count, 1024);
  EXPECT_EQ(config.warmup_chain_count, 1024);
}

TEST(ChainCount, OfAFormatOneRunFollowsTheDataSize) {
  const ScopedDirectory directory;
  std::filesystem::copy(get_source_path("tests/fixtures/version_1/plain"), directory.path);
  Options options = open_run(directory.path).options;
  const Data costly_data = make_costly_data(1'600'000);
  EXPECT_EQ(configure_costly_model(costly_data, options).warmup_chain_count, 128);
  options.chains.reset();
  EXPECT_EQ(configure_costly_model(costly_data, options).chain_count, 1024);
  const Data large_data = make_costly_data(0, std::vector<double>(999, 1));
  EXPECT_EQ(configure_costly_model(large_data, options).chain_count, 256);
}

}  // namespace hastings::tests
