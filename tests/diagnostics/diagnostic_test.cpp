// The names of the diagnostic codes, and how diagnostics determine convergence.
#include "host/diagnostics/diagnostic.hpp"

#include <format>

#include "host/support/hash.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {

TEST(DiagnosticCodes, AreDocumentedUnderTheirSeverity) {
  const std::string page = read_file(get_source_path("docs/diagnostics.md")).value_or("");
  const std::size_t remarks_offset = page.find("## Remarks");
  int code_count = 0;
  for (; to_string(static_cast<DiagnosticCode>(code_count)) != "unknown"; ++code_count) {
    const auto code = static_cast<DiagnosticCode>(code_count);
    const std::size_t offset = page.find(std::format("\n| `{}` |", to_string(code)));
    ASSERT_NE(offset, std::string::npos) << to_string(code);
    EXPECT_EQ(is_failure(code), offset < remarks_offset) << to_string(code);
  }
  EXPECT_GT(code_count, static_cast<int>(DiagnosticCode::periodic_chain));
  EXPECT_EQ(to_string(DiagnosticCode::nested_rhat), "nested_rhat");
}

TEST(SetDiagnostics, SortsFailuresFirstAndDerivesWarningsAndConvergence) {
  using enum DiagnosticCode;
  Result result;
  set_diagnostics(result, {{heavy_tails, {"x"}, "a"}, {low_ess, {"y"}, "b"}, {drift, {}, "c"}});
  EXPECT_FALSE(result.converged);
  EXPECT_EQ(result.diagnostics.front().code, low_ess);
  EXPECT_THAT(result.warnings, ::testing::ElementsAre("b", "c", "a"));

  set_diagnostics(result, {{heavy_tails, {"x"}, "a"}});
  EXPECT_TRUE(result.converged);
  EXPECT_THAT(result.warnings, ::testing::ElementsAre("a"));
}

}  // namespace hastings::tests
