#include "host/output/draws_csv.hpp"

#include "tests/output/fixtures.hpp"

namespace hastings::output_tests {

using DrawsCsv = TemporaryDirectoryTest;

TEST_F(DrawsCsv, WritesOneBasedIndicesAcrossPartitions) {
  const Result result = make_result({{"mu"}, {"z", 1, true}});
  write_draws_csv(directory / "d.csv", result, make_indexed_draws(2, 2, 3), {{0, 1}, {0, 1}, true});
  write_draws_csv(directory / "d.csv", result, make_indexed_draws(2, 2, 3),
                  {{0, 1}, {1, 1}, false});
  EXPECT_THAT(split_lines(read_file(directory / "d.csv")),
              ElementsAre(".chain,.iteration,.draw,mu,z[1],lp__", "1,1,1,0,1,2",
                          "1,2,2,1000,1001,1002", "2,1,3,10,11,12", "2,2,4,1010,1011,1012"));
}

TEST_F(DrawsCsv, GivesEachGroupItsOwnColumnsWithoutTheSourceColumns) {
  StoredDraws stored = make_indexed_draws(1, 2, 2 + source_column_count);
  stored.group_labels = {"0", "b,[c]%"};
  stored.has_source_columns = true;
  write_draws_csv(directory / "d.csv", make_result({{"z", 1, true}}), stored, {{0, 2}, {0, 1}});
  EXPECT_THAT(split_lines(read_file(directory / "d.csv")),
              ElementsAre(R"(.chain,.iteration,.draw,"z[group=0,1]",lp__[group=0],)"
                          R"("z[group=b%2C%5Bc%5D%25,1]",lp__[group=b%2C%5Bc%5D%25])",
                          "1,1,1,0,1,100,101", "1,2,2,1000,1001,1100,1101"));
}

TEST_F(DrawsCsv, KeepsColumnNamesDistinct) {
  write_draws_csv(directory / "d.csv", make_result({{"lp__"}, {"lp___"}, {"z", 1, true}, {"z[1]"}}),
                  make_indexed_draws(1, 1, 5), {{0, 1}, {0, 1}});
  EXPECT_EQ(split_lines(read_file(directory / "d.csv")).front(),
            ".chain,.iteration,.draw,lp____,lp___,z[1],z[1]_,lp__");
}

TEST_F(DrawsCsv, PreservesFullPrecision) {
  StoredDraws stored = make_indexed_draws(1, 1, 2);
  stored.read = [](std::size_t, Range, Range, std::span<double> values) {
    values[0] = 0.1 + 0.2;
    values[1] = -2.2250738585072014e-308;
  };
  write_draws_csv(directory / "d.csv", make_result({{"x"}}), stored, {{0, 1}, {0, 1}});
  EXPECT_THAT(read_file(directory / "d.csv"),
              HasSubstr(",0.30000000000000004,-2.2250738585072014e-308\n"));
}

TEST_F(DrawsCsv, ReportsAFullDisk) {
  const auto write = [&] {
    write_draws_csv(directory / "d.csv", make_result({{"x"}}), make_indexed_draws(1, 9, 2),
                    {{0, 1}, {0, 1}});
  };
  EXPECT_THAT(get_full_disk_error(50, write), HasSubstr("d.csv"));
}

}  // namespace hastings::output_tests
