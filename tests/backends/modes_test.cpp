// Default runs find separate modes and give them their weights, on every back end.
#include "tests/backends/backend.hpp"

namespace hastings::tests {

HASTINGS_ON_EVERY_BACKEND(Modes);

TEST_P(Modes, AreFoundAndWeighedWithAndWithoutTempering) {
  Data data;
  data.set("settings", std::vector<double>{2, 0.3, 0, 1, 100, 0.5});
  for (const bool temper : {false, true}) {
    SCOPED_TRACE(temper ? "tempered" : "not tempered");
    const Result result = run_model("two_normals", data,
                                    {.chains = 128, .warmup = 400, .ess = 2000, .temper = temper});
    EXPECT_TRUE(has_converged(result));
    EXPECT_TRUE(has_mean(result["in_first"], 0.3));
    EXPECT_TRUE(has_mean(result["x[1]"], 70));
    EXPECT_EQ(result.modes.size(), 2);
    if (!temper) continue;
    // No term of the model is a prior.
    EXPECT_TRUE(std::isnan(result.tempering.value().log_evidence));
    EXPECT_TRUE(has_code(result, DiagnosticCode::improper_prior));
  }
}

}  // namespace hastings::tests
