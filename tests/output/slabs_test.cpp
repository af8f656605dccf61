#include "host/output/slabs.hpp"

#include "tests/output/fixtures.hpp"

namespace hastings::output_tests {

TEST(Slabs, VisitEveryRowOfAPartitionInOrderAndInBoundedMemory) {
  constexpr std::size_t column_count = 8;
  constexpr std::size_t rows_per_slab = output::values_per_slab / column_count;
  const FilePartition partition{{1, 3}, {2, 3}};
  // At these chain lengths a slab contains two groups, two chains, and part of a chain.
  for (const std::size_t draw_count :
       {rows_per_slab / 7, rows_per_slab * 2 / 5, rows_per_slab + 5}) {
    std::size_t row_count = 0;
    std::size_t mismatch_count = 0;
    const auto check_row = [&](std::size_t group, std::size_t chain, std::size_t draw,
                               std::span<const double> row) {
      mismatch_count += row_count++ != ((group - 1) * 3 + chain - 2) * draw_count + draw ||
                        row.back() != encode_indices(group, chain, draw, column_count - 1);
    };
    output::for_each_slab(make_indexed_draws(5, draw_count, column_count), partition,
                          output::SlabShape::sequential, [&](const output::Slab& slab) {
                            EXPECT_LE(slab.values.size(), output::values_per_slab);
                            slab.for_each_row(check_row);
                          });
    EXPECT_EQ(row_count, 9 * draw_count);
    EXPECT_EQ(mismatch_count, 0U);
  }
}

TEST(Slabs, TilesCoverEveryRowOnceAndSpanManyChains) {
  constexpr std::size_t column_count = 16;
  constexpr std::size_t chain_count = 32;
  constexpr std::size_t draw_count = 9000;
  std::vector<int> visit_counts(chain_count * draw_count);
  const auto count_row = [&](std::size_t group, std::size_t chain, std::size_t draw,
                             std::span<const double> row) {
    visit_counts[chain * draw_count + draw] +=
        row.back() == encode_indices(group, chain, draw, column_count - 1) ? 1 : 2;
  };
  output::for_each_slab(make_indexed_draws(chain_count, draw_count, column_count),
                        {.chains = {0, chain_count}}, output::SlabShape::tiles,
                        [&](const output::Slab& slab) {
                          EXPECT_LE(slab.values.size(), output::values_per_slab);
                          EXPECT_EQ(slab.chains.count, 16U);
                          slab.for_each_row(count_row);
                        });
  EXPECT_EQ(std::ranges::count(visit_counts, 1), std::ssize(visit_counts));
}

}  // namespace hastings::output_tests
