#include <gtest/gtest.h>

#include <limits>

#include "host/data/limits.hpp"
#include "tests/data/files.hpp"

namespace hastings::data_tests {
namespace {

testing::AssertionResult rejects_json_y(std::string_view text,
                                        std::initializer_list<std::string> expected_substrings) {
  return throws_input_error([&] { return parse_json(text).array("y").shape; }, expected_substrings);
}

std::string make_nested_json(std::size_t depth) {
  return "{\"y\": " + std::string(depth, '[') + "1" + std::string(depth, ']') + "}";
}

TEST(DataJson, ReadsShapesInRowMajorOrder) {
  const Data data = parse_json(
      R"({"n": 3000000000, "cube": [[[1, 2, 3]], [[4, 5, 1e+06]]], "none": [], "empty_rows": [[], []]})");
  EXPECT_EQ(data.array("n").shape, Shape{});
  EXPECT_EQ(data.array("n").values, Values{3000000000});
  EXPECT_EQ(data.array("cube").shape, (Shape{2, 1, 3}));
  EXPECT_EQ(data.array("cube").values, (Values{1, 2, 3, 4, 5, 1000000}));
  EXPECT_EQ(data.array("none").shape, Shape{0});
  EXPECT_EQ(data.array("empty_rows").shape, (Shape{2, 0}));
}

TEST(DataJson, AcceptsStanInfinityLiterals) {
  constexpr double inf = std::numeric_limits<double>::infinity();
  const Data data =
      parse_json(R"({"a \" NaN": 1, "y": [Infinity, -Infinity, "Inf", "-Infinity"]})");
  EXPECT_EQ(data.array("y").values, (Values{inf, -inf, inf, -inf}));
  EXPECT_TRUE(data.has_numbers("a \" NaN"));
}

TEST(DataJson, AcceptsBareInfAndBooleans) {
  constexpr double inf = std::numeric_limits<double>::infinity();
  EXPECT_EQ(parse_json(R"({"y": [Inf,-Inf,+Inf,inf, true, false]})").array("y").values,
            (Values{inf, -inf, inf, inf, 1, 0}));
  EXPECT_TRUE(rejects_json_y(R"({"y": [Inf,-Inf Inf]})", {"line 1, column 20"}));
  EXPECT_TRUE(rejects_json_y(R"({"y": [Info]})", {"line 1, column 11"}));
}

TEST(DataJson, InvalidVariableDoesNotAffectOthers) {
  const auto expect_error = [](const std::string& y, const std::string& location,
                               const std::string& cause) {
    const std::string text = "{\"y\": " + y + ", \"x\": [7]}";
    EXPECT_TRUE(rejects_json_y(text, {"data.json, " + location + ":", cause})) << y;
    EXPECT_EQ(parse_json(text).array("x").values, Values{7});
  };
  expect_error("[1, NaN]", "y[1]", "missing");
  expect_error("[1, \"NaN\"]", "y[1]", "missing");
  expect_error("[[1, 2], [null, 4]]", "y[1][0]", "missing");
  expect_error("[1, NA]", "y[1]", "missing");
  expect_error("\"yes\"", "y", "not a number");
  expect_error("[\"1.5\"]", "y[0]", "without quotes");
  expect_error("[[1, 2], [3]]", "y[1]", "rectangular");
  expect_error("[1, [2]]", "y[1]", "same nesting depth");
  expect_error("[[], 2]", "y[1]", "same nesting depth");
  expect_error("{\"x\": [1]}", "y", "object");
}

TEST(DataJson, ReportsSyntaxErrorLocation) {
  EXPECT_TRUE(rejects_json_y("{\n\"y\": [Infinity, 2,]}", {"line 2, column 19", "unexpected ']'"}));
  EXPECT_TRUE(rejects_json_y("{\"y\": 1e999}", {"line 1", "overflow"}));
  EXPECT_TRUE(rejects_json_y("", {"line 1, column 1", "end of input"}));
}

TEST(DataJson, RequiresRootObjectWithUniqueKeys) {
  EXPECT_TRUE(rejects_json_y(R"([{"y": 1}])", {"one object"}));
  EXPECT_TRUE(rejects_json_y(R"({"y": 1, "y": 2})", {"twice"}));
}

TEST(DataJson, LimitsNestingDepth) {
  using data_files::max_nesting_depth;
  EXPECT_EQ(parse_json(make_nested_json(max_nesting_depth)).array("y").shape,
            Shape(max_nesting_depth, 1));
  EXPECT_TRUE(rejects_json_y(make_nested_json(max_nesting_depth + 1), {"16 levels"}));
  EXPECT_TRUE(rejects_json_y(make_nested_json(100'000), {"16 levels"}));
}

}  // namespace
}  // namespace hastings::data_tests
