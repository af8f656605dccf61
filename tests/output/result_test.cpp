#include <limits>
#include <nlohmann/json.hpp>

#include "tests/output/fixtures.hpp"

namespace hastings::output_tests {
namespace {

Result make_result_with_details() {
  Result result = make_result({{"k"}, {"angle"}});
  result.summaries[0].probabilities = {{-1, 0.25}, {2, 0.75}};
  result.summaries[1].circular = {3.125, 0.5, 0.875};
  result.tempering = {{0, 0.25, 1}, {0.4, 0.5}, 1200, -176.8661, 0.012};
  return result;
}

}  // namespace

TEST(ResultLookup, FindsAQuantityOrListsTheNames) {
  const Result result = make_result({{"mu"}, {"theta", 8, true}});
  EXPECT_EQ(&result["theta[2]"], &result.summaries[3]);
  EXPECT_THAT([&] { return result["theta"]; },
              ThrowsMessage<InputError>(HasSubstr("mu, theta[0] to theta[7]")));
  EXPECT_THAT([] { return make_failed_group("a", {{"mu"}})["mu"]; },
              ThrowsMessage<InputError>(HasSubstr("no finite start")));
}

TEST(ResultJson, MatchesTheDocumentedFormatOnOneLine) {
  EXPECT_EQ(to_json(make_result({{"mu"}})),
            R"({"backend": "cpu", "precision": "f64", "proposal": "auto", )"
            R"("seed": 18446744073709551615, "chains": 4, "warmup": 500, "steps": 1000, )"
            R"("thin": 1, "proposals": 4000, "acceptance_rate": 0.44, "nan_rejections": 0, )"
            R"("interrupted": false, "converged": true, "warnings": [], "diagnostics": [], )"
            R"("seconds": {"compile": 0, "warmup": 0, "fitting": 0, "sampling": 0}, )"
            R"("parameters": {"mu": {"mean": 0, "sd": 1, "q05": -1.645, "q50": 0, "q95": 1.645, )"
            R"("mcse_mean": 0.02, "ess": 2500, "rhat": 1.001, "ess_tail": 2000, )"
            R"("mcse_q05": 0.04, "mcse_q50": 0.025, "mcse_q95": 0.04}}, )"
            R"("modes": [], "mode_search": null})");
}

TEST(ResultJson, PreservesPrecisionAndWritesNonFiniteValuesAsNull) {
  Result result = make_result({{"x"}});
  result.summaries[0].mean = 0.1 + 0.2;
  result.summaries[0].ess = undefined;
  result.summaries[0].rhat = std::numeric_limits<double>::infinity();
  const auto x = nlohmann::json::parse(to_json(result)).at("parameters").at("x");
  EXPECT_EQ(x.at("mean"), 0.1 + 0.2);
  EXPECT_TRUE(x.at("ess").is_null());
  EXPECT_TRUE(x.at("rhat").is_null());
}

TEST(ResultJson, IncludesIntegerCircularAndTemperingStatistics) {
  const auto json = nlohmann::json::parse(to_json(make_result_with_details()));
  EXPECT_EQ(json.at("parameters").at("k").at("probabilities").dump(), R"({"-1":0.25,"2":0.75})");
  EXPECT_EQ(json.at("parameters").at("angle").at("circular_mean"), 3.125);
  EXPECT_EQ(json.at("log_evidence"), -176.8661);
  EXPECT_EQ(json.at("betas").dump(), "[0,0.25,1]");
  EXPECT_EQ(json.at("round_trips"), 1200);
}

TEST(ResultJson, ListsDiagnosticsInOrderAfterWarnings) {
  Result result = make_result({{"mu"}, {"z", 1, true}});
  result.diagnostics = {{DiagnosticCode::split_rhat, {"mu", "z[0]"}, "First."},
                        {DiagnosticCode::nan_density, {}, "Second."}};
  result.warnings = {"First.", "Second."};
  EXPECT_THAT(
      to_json(result),
      HasSubstr(R"("warnings": ["First.", "Second."], "diagnostics": [)"
                R"({"code": "split_rhat", "quantities": ["mu", "z[0]"], "message": "First."}, )"
                R"({"code": "nan_density", "quantities": [], "message": "Second."}], "seconds")"));
}

TEST(ResultJson, EscapesDiagnosticQuantitiesAndMessages) {
  const std::string name = "\"caf\xe9\"\n[";
  const std::string expected = "\"caf\\xe9\"\n[";
  Result result = make_result({{name}});
  result.diagnostics = {{DiagnosticCode::low_ess, {name, name}, name}};
  const auto diagnostic = nlohmann::json::parse(to_json(result)).at("diagnostics").at(0);
  EXPECT_THAT(diagnostic.at("quantities").get<std::vector<std::string>>(),
              ElementsAre(expected, expected));
  EXPECT_EQ(diagnostic.at("message").get<std::string>(), expected);
}

TEST(ResultJson, EscapesGroupLabels) {
  const auto json = nlohmann::json::parse(to_json(make_failed_group("\"caf\xe9\"\n{", {{"x"}})));
  EXPECT_EQ(json.at("group"), "\"caf\\xe9\"\n{");
  EXPECT_EQ(json.at("error"), "no finite start");
  EXPECT_TRUE(json.at("parameters").empty());
}

TEST(ResultTable, AlignsNamesOfAnyScript) {
  EXPECT_EQ(to_table(make_result({{"温度"}, {"θ"}})),
            "4 chains of 1,000 steps after 500 of warm-up, 44.0% accepted "
            "(cpu, f64, auto proposal, seed 18446744073709551615)\n\n"
            "      mean    sd    q05   q50   q95   MCSE    ESS  R-hat  tail ESS\n"
            "温度  0.00  1.00  -1.65  0.00  1.65  0.020  2,500  1.001     2,000  ▃▃▃███▆▆▆▃▃▃\n"
            "θ     0.00  1.00  -1.65  0.00  1.65  0.020  2,500  1.001     2,000  ▃▃▃███▆▆▆▃▃▃\n\n"
            "Converged. The chains agree, and every diagnostic passed. No search for modes ran.\n");
}

TEST(ResultTable, OmitsTheTailEssBeyondOneHundredColumns) {
  EXPECT_THAT(to_table(make_result({{std::string(24, 'x')}})), HasSubstr("tail ESS"));
  EXPECT_THAT(to_table(make_result({{std::string(25, 'x')}})), Not(HasSubstr("tail ESS")));
}

TEST(ResultTable, SaysThatAnImproperPriorHasNoEvidence) {
  Result result = make_result({{"x"}});
  result.tempering = Tempering{};
  EXPECT_THAT(to_table(result), HasSubstr("Log evidence: undefined\n"));
  result.diagnostics = {{DiagnosticCode::improper_prior, {}, ""}};
  EXPECT_THAT(to_table(result), HasSubstr("undefined, because the prior is improper\n"));
}

TEST(ResultTable, IncludesIntegerCircularAndTemperingStatistics) {
  const std::string table = to_table(make_result_with_details());
  EXPECT_THAT(table, HasSubstr("k: P(-1) = 25.0%, P(2) = 75.0%\n"));
  EXPECT_THAT(table, HasSubstr("angle: circular mean 3.125"));
  EXPECT_THAT(table, HasSubstr("3 levels, swap rates from 40.0% to 50.0%, 1,200 round trips"));
  EXPECT_THAT(table, HasSubstr("Log evidence: -176.866 ± 0.012"));
}

TEST(ResultTable, EndsWithTheRunStatusAndOmitsWarnings) {
  Result result = make_result({{"\x1b[2J"}});
  result.converged = false;
  result.warnings = {"Chain 7 is stuck."};
  EXPECT_THAT(split_lines(to_table(result)).back(), testing::StartsWith("Not converged."));
  EXPECT_THAT(to_table(result), Not(HasSubstr("stuck")));
  EXPECT_THAT(to_table(result), Not(HasSubstr("\x1b")));
  result.interrupted = true;
  EXPECT_THAT(split_lines(to_table(result)).back(), testing::StartsWith("Interrupted."));
}

}  // namespace hastings::output_tests
