#include <gtest/gtest.h>

#include <cmath>

#include "host/data/limits.hpp"
#include "tests/data/files.hpp"

namespace hastings::data_tests {
namespace {

TEST(DataSet, CopyIsUnaffectedBySet) {
  Data data;
  data.set("n", 2.0).set("y", Values{1, 2});
  const Data copy = data;
  data.set("n", 3.0);
  EXPECT_EQ(copy.array("n").values, Values{2});
  EXPECT_EQ(data.array("n").values, Values{3});
  EXPECT_EQ(&copy.array("y"), &data.array("y"));
  EXPECT_EQ(data.names(), (Strings{"n", "y"}));
}

TEST(DataSet, RejectsShapeMismatchAndMissingValue) {
  Data data;
  EXPECT_TRUE(throws_input_error([&] { data.set("x", Array{{2, 2}, {1, 2, 3}}); },
                                 {"3 values", "needs 4"}));
  data.set("y", Values{1, std::nan("")});
  EXPECT_TRUE(throws_input_error([&] { return data.array("y"); }, {"y[1]", "missing"}));
}

TEST(DataSet, PrefersExactNameThenUniqueCaseInsensitiveMatch) {
  const Data data = parse_json(R"({"Dose": 1, "ab": 2, "AB": 3})");
  EXPECT_EQ(data.array("dose").values, Values{1});
  EXPECT_EQ(data.array("AB").values, Values{3});
  EXPECT_FALSE(data.has_numbers("Ab"));
}

TEST(DataSet, UnknownNameErrorListsAvailableNames) {
  EXPECT_TRUE(throws_input_error([] { return parse_csv("dose,y\n1,2\n").array("does"); },
                                 {"\"does\"", R"(data.csv has "dose", "y")"}));
  EXPECT_TRUE(throws_input_error([] { return Data().array("y"); }, {"no data were given"}));
}

TEST(DataFiles, MergesFilesAndRejectsDuplicateNames) {
  const TemporaryFile table("table.tsv", "x\ty\n1\t2\n");
  const TemporaryFile constants("constants", "\xEF\xBB\xBF {\"n\": 1}");
  const TemporaryFile duplicate("clash.json", R"({"y": 1})");
  EXPECT_EQ(read_data({table.get_path(), constants.get_path()}).names(), (Strings{"n", "x", "y"}));
  EXPECT_TRUE(throws_input_error([&] { read_data({table.get_path(), duplicate.get_path()}); },
                                 {"\"y\"", "table.tsv", "clash.json"}));
}

TEST(DataFiles, ReportsCauseOfReadError) {
  const TemporaryFile file("wide.csv", std::string_view("\xFF\xFEy\0\n\0", 6));
  const std::filesystem::path directory = file.get_path().parent_path();
  EXPECT_TRUE(
      throws_input_error([&] { read_data({file.get_path()}); }, {"wide.csv", "save as UTF-8"}));
  EXPECT_TRUE(throws_input_error([&] { read_data({directory / "absent.csv"}); },
                                 {"absent.csv", "No such file"}));
  EXPECT_TRUE(throws_input_error([&] { read_data({directory}); }, {"directory"}));
}

TEST(DataFiles, RejectsOversizedFileBeforeReading) {
  const TemporaryFile sparse("huge.csv", "");
  std::filesystem::resize_file(sparse.get_path(), data_files::max_file_bytes + 1);
  EXPECT_TRUE(throws_input_error([&] { read_data({sparse.get_path()}); }, {"1 GiB"}));
}

}  // namespace
}  // namespace hastings::data_tests
