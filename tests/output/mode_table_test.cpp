#include "host/output/mode_table.hpp"

#include <nlohmann/json.hpp>

#include "host/output/group_table.hpp"
#include "host/output/report.hpp"
#include "tests/output/fixtures.hpp"

namespace hastings::output_tests {
namespace {

Result make_bimodal_result(const std::string& name) {
  Result result = make_result({{"mu"}, {name}});
  result.modes = {{0.75, {0, -0.5}}, {0.25, {0, 1.5}}};
  result.mode_search = {1000, 96};
  return result;
}

}  // namespace

TEST(Modes, AreListedInJsonByQuantityName) {
  const auto json = nlohmann::ordered_json::parse(to_json(make_bimodal_result("\"x")));
  EXPECT_EQ(json.at("modes").dump(), R"([{"weight":0.75,"mean":{"mu":0,"\"x":-0.5}},)"
                                     R"({"weight":0.25,"mean":{"mu":0,"\"x":1.5}}])");
  EXPECT_EQ(json.at("mode_search").dump(), R"({"radius":1000,"starts":96})");
}

TEST(Modes, HaveATableAndAreCountedInTheRunStatus) {
  EXPECT_THAT(to_table(make_bimodal_result("x")),
              testing::EndsWith("The posterior has 2 modes. The summary averages over them.\n"
                                "mode  weight  mean of mu  mean of x\n"
                                "1      75.0%        0.00      -0.50\n"
                                "2      25.0%        0.00       1.50\n\n"
                                "Converged. The chains agree, and every diagnostic passed. A "
                                "search from 96 starts within ±1,000 of 0 (unconstrained) found "
                                "2 modes.\n"));
}

TEST(Modes, HaveNoTableIfThereIsOne) {
  Result result = make_bimodal_result("x");
  result.modes.resize(1);
  for (const std::string& text : {to_table(result), render_run_report(result, "", 0)}) {
    EXPECT_THAT(text, HasSubstr("found no separate mode."));
    EXPECT_THAT(text, Not(HasSubstr("mean of mu")));
  }
  EXPECT_THAT(format_group_table_rows(1, result), Not(HasSubstr("mode")));
}

TEST(Modes, ShowQuantitiesThatSeparateEveryPair) {
  // z[1] to z[5] separate only the first mode from the others, and z[7] the second from the third.
  Result result = make_result({{"z", 8, true}});
  result.modes = {{0.5, {0, 1, 1, 1, 1, 1, 0, 0}},
                  {0.3, {0, -1, -1, -1, -1, -1, undefined, 0}},
                  {0.2, {0, -1, -1, -1, -1, -1, 0, 0.5}}};
  EXPECT_THAT(output::make_mode_table(result).rows.front(),
              ElementsAre("mode", "weight", "mean of z[1]", "mean of z[2]", "mean of z[3]",
                          "mean of z[7]"));
}

TEST(Modes, AreLimitedToTheHeaviestTen) {
  Result result = make_result({{"x"}});
  for (int i = 0; i < 25; ++i) result.modes.push_back({0.04, {1.0 * i}});
  const output::ModeTable table = output::make_mode_table(result);
  EXPECT_EQ(table.rows.size(), 11U);
  EXPECT_THAT(table.caption, HasSubstr("25 modes, of which these are the 10 heaviest"));
}

TEST(Modes, EscapeNamesAndLabels) {
  Result result = make_bimodal_result("<img>\x1b");
  result.group = "<img>";
  for (const std::string& html : {render_run_report(result, "", 0),
                                  render_groups_report(std::span(&result, 1), {1, 1, 0, 1}, "")}) {
    EXPECT_THAT(html, HasSubstr("<h2>Modes</h2>"));
    EXPECT_THAT(html, HasSubstr("mean of &#60;img&#62;"));
    EXPECT_THAT(html, Not(HasSubstr("<img")));
  }
  EXPECT_THAT(to_table(result), Not(HasSubstr("\x1b")));
}

TEST(Modes, IdentifyTheGroupsThatHaveSeveral) {
  std::vector groups(2, make_bimodal_result("x"));
  groups[0].group = "a";
  groups[1].group = "b";
  groups[1].modes.resize(1);
  groups[1].mode_search = {1000, 32};
  EXPECT_EQ(split_lines(format_group_table_rows(1, groups[0])).back(),
            "a      has 2 modes, with weights 75.0%, 25.0%");
  const std::string html = render_groups_report(groups, {2, 2, 0, 1}, "");
  EXPECT_THAT(html, HasSubstr("32 starts within ±1,000 of 0 (unconstrained) found several modes "
                              "in 1 group."));
  EXPECT_THAT(html, HasSubstr("<figcaption>a</figcaption>"));
  EXPECT_THAT(html, Not(HasSubstr("<figcaption>b</figcaption>")));
}

}  // namespace hastings::output_tests
