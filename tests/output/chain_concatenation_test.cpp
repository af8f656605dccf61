#include "host/output/chain_concatenation.hpp"

#include "tests/output/fixtures.hpp"

namespace hastings::output_tests {

TEST(ChainConcatenation, ReadsEveryRangeInSourceOrder) {
  constexpr std::size_t source_length = 5;
  const StoredDraws stored = concatenate_chains(make_indexed_draws(7, source_length, 2), 2);
  ASSERT_EQ(stored.chain_count, 2U);
  ASSERT_EQ(stored.draws_per_chain, 17U);
  EXPECT_EQ(stored.draws_per_source_chain, source_length);
  for (std::size_t first = 0; first < 17; ++first) {
    for (std::size_t count = 1; first + count <= 17; ++count) {
      std::vector<double> values(count * 2 * 2);
      stored.read(3, {0, 2}, {first, count}, values);
      for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t index = i / 2 % 2 * 17 + first + i / 4;
        ASSERT_EQ(values[i],
                  encode_indices(3, index / source_length, index % source_length, i % 2));
      }
    }
  }
}

TEST(ChainConcatenation, KeepsFourChainsOrFewer) {
  const StoredDraws stored = concatenate_chains(make_indexed_draws(4, 5, 2), 2);
  EXPECT_EQ(stored.chain_count, 4U);
  EXPECT_FALSE(stored.draws_per_source_chain);
}

TEST(ChainConcatenation, GivesEachChainAThousandEffectiveDraws) {
  Result result = make_result({{"x"}, {"y"}});
  result.summaries[0].ess = result.summaries[0].ess_tail = undefined;
  const auto choose_count = [&](double ess, std::size_t draws_per_chain) {
    result.summaries[1].ess = result.summaries[1].ess_tail = ess;
    return choose_concatenated_chain_count(make_indexed_draws(16, draws_per_chain, 3), result);
  };
  EXPECT_EQ(choose_count(16'000, 1000), 16U);
  EXPECT_EQ(choose_count(15'000, 1000), 4U);
  EXPECT_EQ(choose_count(3000, 1000), 2U);
  EXPECT_EQ(choose_count(16'000, 200), 2U);
}

TEST(ChainConcatenation, KeepsChainsOrSuperchainsWithoutConvergence) {
  Result result = make_result({{"x"}});
  result.converged = false;
  result.chains = 2048;
  EXPECT_EQ(choose_concatenated_chain_count(make_indexed_draws(2048, 4, 2), result), 2048U);
  EXPECT_EQ(choose_concatenated_chain_count(make_indexed_draws(2048, 3, 2), result), 128U);
}

}  // namespace hastings::output_tests
