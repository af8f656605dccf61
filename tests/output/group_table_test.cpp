#include "host/output/group_table.hpp"

#include "host/output/csv_cells.hpp"
#include "host/output/summary_csv.hpp"
#include "tests/output/fixtures.hpp"

namespace hastings::output_tests {

TEST(GroupTable, AlignsRowsUnderAHeaderTakenFromAFailedGroup) {
  const Result failed = make_failed_group("b\n", {{"half_life"}});
  Result fitted = make_result({{"half_life"}});
  fitted.group = "a";
  EXPECT_THAT(split_lines(format_group_table_header(6, failed) +
                          format_group_table_rows(6, fitted) + format_group_table_rows(6, failed)),
              ElementsAre("group   name            mean         sd        q05        q50        q95"
                          "     MCSE       ESS  R-hat  converged",
                          "a       half_life       0.00       1.00      -1.65       0.00       1.65"
                          "    0.020     2,500  1.001  yes",
                          R"(b\x0a   failed: no finite start)"));
}

TEST(SummaryCsv, HasARowForEachQuantity) {
  EXPECT_EQ(
      format_summary_csv_header(false) + format_summary_csv_rows(make_result({{"z", 1, true}})),
      "name,mean,sd,q05,q50,q95,mcse_mean,ess,rhat,converged,ess_tail,mcse_q05,mcse_q50,mcse_q95\n"
      "z[0],0,1,-1.645,0,1.645,0.02,2500,1.001,TRUE,2000,0.04,0.025,0.04\n");
}

TEST(SummaryCsv, IncludesAFailedGroupWithItsError) {
  EXPECT_EQ(
      format_summary_csv_header(true) + format_summary_csv_rows(make_failed_group("-3", {{"x"}})),
      "group,name,mean,sd,q05,q50,q95,mcse_mean,ess,rhat,converged,error,"
      "ess_tail,mcse_q05,mcse_q50,mcse_q95\n"
      "-3,,NA,NA,NA,NA,NA,NA,NA,NA,FALSE,no finite start,NA,NA,NA,NA\n");
}

TEST(HistogramCsv, IncludesTheUnderflowBin) {
  EXPECT_THAT(split_lines(format_histogram_csv_header(false) +
                          format_histogram_csv_rows(make_result({{"x"}}))),
              ElementsAre("name,lower,upper,share", "x,-Inf,-2,0.125", "x,-2,-1,0.125",
                          "x,-1,0,0.375", "x,0,1,0.25", "x,1,2,0.125"));
}

TEST(CsvText, PreservesOrdinaryNamesAndNumbers) {
  for (const char* text : {"theta[0]", "θ", "a-b", "-3", "+1.5", "-2e-3", ""}) {
    EXPECT_EQ(output::format_csv_text(text), text);
  }
}

TEST(CsvText, EscapesFormulas) {
  for (const std::string text : {"=1+1", "@SUM(A1)", "-1+A1", "+A1", "-inf", "-"}) {
    EXPECT_EQ(output::format_csv_text(text), "'" + text);
  }
  EXPECT_EQ(output::format_csv_text("\t=1"), "\"'\t=1\"");
}

TEST(CsvText, QuotesSeparators) {
  EXPECT_EQ(output::format_csv_text("a,\"b\"\n"), "\"a,\"\"b\"\"\n\"");
  EXPECT_EQ(output::format_csv_text("a;b"), "\"a;b\"");
}

}  // namespace hastings::output_tests
