// Under `--by`, warm-up must be long enough for a proposal that converges slowly.
#include "tests/test_support.hpp"

namespace hastings::tests {

TEST(GroupWarmup, ConvergesUnderTheComponentwiseProposal) {
  const Model model = load_model("samples/dose_response.hpp");
  const Data data = read_data({get_source_path("samples/dose_response.csv")});
  const auto sample_groups = [&](Options options) {
    options.backend = Backend::cpu;
    options.seed = get_test_seed();
    std::vector<Result> results;
    sample_by(model, data, "subject", options,
              [&](const Result& result) { results.push_back(result); });
    return results;
  };
  const std::vector<Result> references = sample_groups({.ess = 20'000});
  const std::vector<Result> results = sample_groups({.proposal = Method::componentwise});

  ASSERT_EQ(results.size(), 6U);
  for (std::size_t group = 0; group < results.size(); ++group) {
    for (const Summary& summary : results[group].summaries)
      EXPECT_TRUE(has_sd(summary, references[group][summary.name].sd)) << "group " << group;
  }
}

}  // namespace hastings::tests
