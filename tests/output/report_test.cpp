#include "host/output/report.hpp"

#include <limits>

#include "host/output/svg.hpp"
#include "tests/output/fixtures.hpp"

namespace hastings::output_tests {
namespace {

/// Returns two chains with one draw every 10 steps.
Draws make_sinusoidal_draws(std::size_t column_count, std::int64_t first_step,
                            std::size_t draw_count) {
  Draws draws{0, 2, column_count, {}, std::vector<double>(draw_count * 2 * column_count)};
  for (std::size_t i = 0; i < draw_count; ++i) draws.steps.push_back(first_step + 10 * i);
  for (std::size_t i = 0; i < draws.values.size(); ++i) draws.values[i] = std::sin(i);
  return draws;
}

Result make_result_with_draws(const std::vector<Variable>& variables) {
  Result result = make_result(variables);
  result.draws = make_sinusoidal_draws(result.summaries.size() + 1, 10, 100);
  result.warmup_trace = make_sinusoidal_draws(result.summaries.size() + 1, -490, 50);
  return result;
}

/// Checks that no SVG coordinate is non-finite, negative or an overflowed integer.
void expect_finite_plots(const std::string& html) {
  for (const char* invalid_token : {"nan", "\"inf", "-inf", "M-", "L-", "922337203685"}) {
    EXPECT_EQ(html.find(invalid_token, html.find("<main>")), std::string::npos) << invalid_token;
  }
}

}  // namespace

TEST(Report, HasEverySectionAndIsSelfContained) {
  const std::string html =
      render_run_report(make_result_with_draws({{"a"}, {"b"}}), "model.cpp", 4000);
  for (const char* expected :
       {"Converged.", "<table>", "tail ESS</th>", "<td>2,000</td>", "Distribution of b",
        "Corner plot", "Trace of log density", "warm-up</text>", "Autocorrelation of a",
        "10 steps apart", "draws stored</dt><dd>4,000"}) {
    EXPECT_TRUE(html.contains(expected)) << expected;
  }
  for (const char* external_reference : {"<script", "src=", "href=", "url("}) {
    EXPECT_FALSE(html.contains(external_reference)) << external_reference;
  }
  expect_finite_plots(html);
}

TEST(Report, EscapesEveryName) {
  const std::string name = "\"><img>\xff";
  Result result = make_result_with_draws({{name}, {"b"}});
  result.diagnostics = {{DiagnosticCode::low_ess, {name}, name}};
  result.warnings = {name};
  result.group = name;
  result.converged = false;
  result.summaries[0].probabilities = {{1, 1.0}};
  const std::vector groups{result, make_failed_group(name, {})};
  for (const std::string& html :
       {render_run_report(result, name, 0), render_groups_report(groups, {2, 2, 2}, name)}) {
    EXPECT_FALSE(html.contains("<img"));
    EXPECT_FALSE(html.contains('\xff'));
    EXPECT_TRUE(html.contains("&#34;&#62;&#60;img&#62;"));
  }
}

TEST(Report, ShowsWarmupTracesOfAnInterruptedRun) {
  Result result = make_result_with_draws({{"a"}, {"b"}});
  result.interrupted = true;
  result.draws = {};
  result.summaries.assign(2, Summary{});
  const std::string html = render_run_report(result, "", 0);
  EXPECT_TRUE(html.contains("Interrupted."));
  EXPECT_TRUE(html.contains("Trace of b"));
  EXPECT_FALSE(html.contains("Corner plot"));
  expect_finite_plots(html);
  expect_finite_plots(render_run_report(Result{}, "", 0));
}

TEST(Report, PlotsConstantAndExtremeValues) {
  constexpr double max_double = std::numeric_limits<double>::max();
  for (const double value : {0.0, 5e-324, 1e18, max_double, -HUGE_VAL, undefined}) {
    Result result = make_result_with_draws({{"a"}, {"b"}});
    std::ranges::fill(result.draws.values, value);
    result.draws.values[0] = -value;
    result.summaries[0].histogram.lower = -value;
    result.summaries[0].histogram.upper = value;
    result.summaries[1] = make_normal_summary("b", std::isfinite(value) ? value : 0, 0);
    SCOPED_TRACE(value);
    expect_finite_plots(render_run_report(result, "", 0));
  }
}

TEST(Report, BoundsSizeAndSelectsLowestEssAndEveryVariable) {
  Result result = make_result_with_draws({{"z", 2000, true}, {"sigma"}});
  result.summaries[1234].ess = 3;
  const std::string html = render_run_report(result, "", 0);
  EXPECT_LT(html.size(), 1'500'000U);
  EXPECT_TRUE(html.contains("Trace of z[1234]"));
  EXPECT_TRUE(html.contains("Trace of sigma"));
  EXPECT_TRUE(html.contains("8 of the 2,001 quantities"));
}

TEST(GroupsReport, ShowsCountsAndFailureReasons) {
  const std::vector shown_groups{make_failed_group("a", {{"x"}}), make_result({{"x"}})};
  const std::string html = render_groups_report(shown_groups, {10000, 10000, 1}, "");
  for (const char* expected : {"1 of 10,000 groups did not converge", "a: no finite start",
                               "2 of the 10,000 groups", "x in each group"}) {
    EXPECT_TRUE(html.contains(expected)) << expected;
  }
  expect_finite_plots(html);
  expect_finite_plots(render_groups_report({}, {}, ""));
}

TEST(GroupsReport, ShowsTheFirstFailureDiagnosticOfEachGroup) {
  Result result = make_result({{"x"}});
  result.group = "a";
  result.converged = false;
  result.diagnostics = {{DiagnosticCode::heavy_tails, {"x"}, "remark message"},
                        {DiagnosticCode::split_rhat, {"x"}, "first failure"},
                        {DiagnosticCode::low_ess, {"x"}, "second failure"}};
  EXPECT_THAT(render_groups_report(std::span(&result, 1), {1, 1, 1}, ""),
              HasSubstr("<ul><li>a: first failure</li></ul>"));

  result.diagnostics.resize(1);
  EXPECT_THAT(render_groups_report(std::span(&result, 1), {1, 1, 1}, ""),
              HasSubstr("<li>a: The diagnostics failed"));
}

TEST(GroupsReport, DoesNotReportAnIncompleteRunAsConverged) {
  const std::vector shown_groups{make_result({{"x"}})};
  const std::string html = render_groups_report(shown_groups, {10000, 1, 0}, "");
  EXPECT_THAT(html, HasSubstr("Stopped after 1 of 10,000 groups"));
  EXPECT_THAT(html, HasSubstr(">converged</dt><dd>1<"));
  EXPECT_THAT(html, Not(HasSubstr("Every group passed")));
}

TEST(Ticks, AreRoundAndDistinctFarFromZero) {
  std::vector<std::string> labels;
  for (const auto& tick : output::make_ticks({2459000.497, 2459000.503}, 4)) {
    labels.push_back(tick.label);
  }
  EXPECT_THAT(labels, ElementsAre("2459000.498", "2459000.500", "2459000.502"));
}

}  // namespace hastings::output_tests
