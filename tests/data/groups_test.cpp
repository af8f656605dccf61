#include <gtest/gtest.h>

#include "tests/data/files.hpp"

namespace hastings::data_tests {
namespace {

Strings get_labels(const Groups& groups) {
  Strings labels(groups.size());
  for (std::size_t group = 0; group < groups.size(); ++group) labels[group] = groups.label(group);
  return labels;
}

TEST(DataGroups, SplitsTableInOrderOfFirstAppearance) {
  Data data = parse_csv("Subject,y\nzoë,1\nann,2\nzoë,3\n");
  data.set("weights", Values{7, 8, 9});
  const Groups groups(data, "subject");
  EXPECT_EQ(get_labels(groups), (Strings{"zoë", "ann"}));
  EXPECT_EQ(groups.data(0).array("y").values, (Values{1, 3}));
  EXPECT_EQ(groups.data(1).array("y").shape, Shape{1});
  EXPECT_EQ(groups.data(1).array("weights").values, (Values{7, 8, 9}));
}

TEST(DataGroups, JsonOrSetColumnSplitsOnlyItselfAndTheNamedArrays) {
  Data data =
      parse_json(R"({"g": ["a", "b", "a"], "X": [[1, 2], [3, 4], [5, 6]], "k": [7, 8, 9]})");
  data.set("dose", Values{0.5, 2, 0.5}).set("n", 3.0);
  const Groups by_dose(data, "dose", {"X"});
  EXPECT_EQ(get_labels(by_dose), (Strings{"0.5", "2"}));
  EXPECT_EQ(by_dose.data(1).array("dose").values, Values{2});
  for (const char* column : {"g", "dose"}) {
    const Data first = Groups(data, column, {"X"}).data(0);
    EXPECT_EQ(first.array("X").shape, (Shape{2, 2}));
    EXPECT_EQ(first.array("X").values, (Values{1, 2, 5, 6}));
    EXPECT_EQ(first.array("k").values, (Values{7, 8, 9}));
    EXPECT_EQ(first.array("n").values, Values{3});
  }
}

TEST(DataGroups, CsvColumnAlsoSplitsTheNamedArrays) {
  Data data = parse_csv("g,y\na,1\nb,2\na,3\n");
  const Data first = Groups(data.set("weights", Values{7, 8, 9}), "g", {"weights"}).data(0);
  EXPECT_EQ(first.array("y").values, (Values{1, 3}));
  EXPECT_EQ(first.array("weights").values, (Values{7, 9}));
}

TEST(DataGroups, MissingSplitIsRejectedWithTheCandidates) {
  Data data = parse_json(R"({"g": [1, 2], "x": [1, 2], "y": [[1], [2]], "k": [1, 2, 3], "n": 2})");
  EXPECT_TRUE(throws_input_error([&] { return Groups(data, "g"); },
                                 {R"(2 rows are "x", "y".)", "--split x,y"}));
  EXPECT_TRUE(throws_input_error([&] { return Groups(data, "k"); },
                                 {"No other array has its 3 rows", "--split k"}));
  data.set("z 1", Values{1, 2});
  EXPECT_TRUE(throws_input_error([&] { return Groups(data, "g"); }, {"--split 'x,y,z 1'"}));
}

TEST(DataGroups, RejectsSplitOfUnknownArrayOrOtherRowCount) {
  const Data data = parse_json(R"({"g": [1, 2], "k": [1, 2, 3], "n": 2})");
  EXPECT_TRUE(throws_input_error([&] { return Groups(data, "g", {"k"}); },
                                 {R"("k", which has 3 rows, but "g" has 2 rows)"}));
  EXPECT_TRUE(throws_input_error([&] { return Groups(data, "g", {"n"}); }, {"is a scalar"}));
  EXPECT_TRUE(throws_input_error([&] { return Groups(data, "g", {"z"}); }, {R"(is named "z")"}));
}

TEST(DataGroups, NumericLabelsKeepTheirDigits) {
  const Strings ids{"4295806720000000001", "4295806720000000002"};
  EXPECT_EQ(get_labels(Groups(parse_csv("id\n" + ids[0] + "\n" + ids[1]), "id")), ids);
  EXPECT_EQ(
      get_labels(Groups(parse_json("{\"id\": [" + ids[0] + "," + ids[1] + "]}"), "id", {"id"})),
      ids);
  EXPECT_EQ(get_labels(Groups(parse_csv("id\n007\n"), "id")), Strings{"007"});
}

// Stored runs contain these labels, and std::format's "{}" would write 100000 as 1e+05.
TEST(DataGroups, NumericJsonAndSetLabelsUseFixedNotation) {
  const Strings expected{"100000", "2000000", "1000000000000000", "0.0001", "-300000"};
  const Data integers =
      parse_json(R"({"id": [100000, 2000000, 1000000000000000, 0.0001, -300000]})");
  const Data floats = parse_json(R"({"id": [1e5, 2000000.0, 1e15, 1e-4, -3e5]})");
  EXPECT_EQ(get_labels(Groups(integers, "id", {"id"})), expected);
  EXPECT_EQ(get_labels(Groups(floats, "id", {"id"})), expected);
  EXPECT_EQ(get_labels(Groups(Data().set("id", Values{1e5, 2e6, 1e15, 1e-4, -3e5}), "id", {"id"})),
            expected);
}

TEST(DataGroups, InvalidCellAffectsOnlyItsGroupAndReportsSourceLine) {
  const Groups groups(parse_csv("g,h,y\na,p,1\nb,p,2\na,q,3\nb,q,NA\n"), "g");
  EXPECT_EQ(groups.data(0).array("y").values, (Values{1, 3}));
  EXPECT_TRUE(throws_input_error([&] { return groups.data(1).array("y"); }, {"line 5, column 3"}));

  const Groups inner(groups.data(1), "h");
  EXPECT_EQ(inner.data(0).array("y").values, Values{2});
  EXPECT_TRUE(throws_input_error([&] { return inner.data(1).array("y"); }, {"line 5, column 3"}));
}

TEST(DataGroups, RejectsInvalidOrAmbiguousLabels) {
  const auto make_action = [](const Data& data) { return [data] { return Groups(data, "g"); }; };
  EXPECT_TRUE(throws_input_error(make_action(parse_csv("g,y\na,1\n,2\n")),
                                 {"line 3, column 1", "missing"}));
  EXPECT_TRUE(throws_input_error(make_action(parse_csv("g,y\n1.1,1\n1.10,2\n")),
                                 {"line 3", "same number"}));
  EXPECT_TRUE(throws_input_error(make_action(parse_csv("g,y\nM\xFCller,1\n")),
                                 {"line 2", "save as UTF-8"}));
  EXPECT_TRUE(
      throws_input_error(make_action(parse_json(R"({"g": 1})")), {"one label for each row"}));
  EXPECT_TRUE(throws_input_error(make_action(parse_csv("h,y\n1,2\n")), {R"(has "h", "y")"}));
}

}  // namespace
}  // namespace hastings::data_tests
