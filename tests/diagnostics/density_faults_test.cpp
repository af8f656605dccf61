// A model whose own formula rounds or overflows gives the right answer, or a failure that names the
// cause. The expected moments were computed by quadrature on a grid.
#include <vector>

#include "tests/test_support.hpp"

namespace hastings::tests {

Result sample_distorted(distortions::Kind kind, std::vector<double> y = {0},
                        const Options& options = {.seed = get_test_seed()}) {
  return sample(
      load_test_model("distorted"),
      Data().set("kind", std::vector<double>{static_cast<double>(kind)}).set("y", std::move(y)),
      options);
}

/// Warm-up leaves no chain in the false mode. In a few runs in a hundred a later proposal reaches
/// it.
TEST(DensityFaults, ChainsAvoidTheFalseModeOfACancellingFormula) {
  constexpr int run_count = 6;
  int converged_count = 0;
  for (int run = 0; run < run_count; ++run) {
    const Result result = sample_distorted(
        distortions::cancelling_lbeta,
        {0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 9, 0, 0, 1, 2, 3, 4, 6, 8, 10, 1},
        {.seed = run_count * get_test_seed() + run});
    EXPECT_TRUE(result.converged ? static_cast<bool>(has_mean(result["rate"], 0.160918))
                                 : has_code(result, DiagnosticCode::rough_density));
    converged_count += result.converged ? 1 : 0;
  }
  EXPECT_GE(converged_count, run_count / 2);
}

TEST(DensityFaults, ADistantOverflowDoesNotEndTheRun) {
  std::vector<double> y(50);
  for (int i = 0; i < 50; ++i) y[i] = -std::log((i + 0.5) / 50);
  const Result result = sample_distorted(distortions::overflowing_truncation, y);
  EXPECT_TRUE(has_converged(result));
  EXPECT_TRUE(has_mean(result["x"], -7.5625));
}

TEST(DensityFaults, NanOverRealMassFails) {
  const Result result = sample_distorted(distortions::overflowing_logistic);
  EXPECT_TRUE(has_code(result, DiagnosticCode::nan_region));
  EXPECT_THAT(result.warnings, Contains(HasSubstr("x = 709.78")));
}

TEST(DensityFaults, AnEdgeAtMinusInfinityFailsUnlessItIsIntended) {
  for (const auto kind : {distortions::overflowing_softplus, distortions::cancelling_tail})
    EXPECT_THAT(sample_distorted(kind).warnings, Contains(HasSubstr("overflows or rounds to 0")));
  const Result result = sample_distorted(distortions::intended_zero);
  EXPECT_TRUE(has_converged(result));
  EXPECT_TRUE(has_mean(result["x"], 2.0 / 3));
}

TEST(DensityFaults, APriorThatCannotBeSampledGivesNoEvidence) {
  for (const auto& [kind, code] :
       {std::pair{distortions::flat_mean, DiagnosticCode::improper_prior},
        {distortions::vague_gamma, DiagnosticCode::prior_out_of_range}}) {
    const Result result = sample_distorted(
        kind, {0}, {.seed = get_test_seed(), .warmup = 600, .steps = 64, .temper = true});
    EXPECT_TRUE(has_code(result, code));
    EXPECT_TRUE(std::isnan(result.tempering.value().log_evidence));
  }
}

TEST(DensityFaults, ARobustLocationIsFoundAtTheData) {
  constexpr double centre = 1.7e9;
  std::vector<double> y;
  for (int i = -10; i <= 10; ++i) y.push_back(centre + 0.2 * i);
  EXPECT_TRUE(has_mean(sample_distorted(distortions::robust_location, y)["x"], centre));
}

TEST(DensityFaults, ALargeMagnitudeFails) {
  const Result result = sample_distorted(distortions::large_constant, {1, 2, 3, 999999999});
  EXPECT_TRUE(has_code(result, DiagnosticCode::rough_density));
  EXPECT_THAT(result.warnings, Contains(::testing::ContainsRegex("magnitude of [0-9.]+e\\+17")));
}

TEST(DensityFaults, NoiseOverTheWholePosteriorFails) {
  EXPECT_TRUE(has_code(sample_distorted(distortions::rounded_sum), DiagnosticCode::rough_density));
}

TEST(DensityFaults, MassInTheLastUlpOfABoundFails) {
  const auto sample_beta = [](double shape) {
    return sample(load_test_model("interval"), make_model_data(densities::u_shaped, 0, 1, shape),
                  {.seed = get_test_seed()});
  };
  const Result result = sample_beta(0.01);
  EXPECT_TRUE(has_code(result, DiagnosticCode::mass_at_bound));
  EXPECT_THAT(result.warnings, Contains(HasSubstr("its bound 1 ")));
  EXPECT_TRUE(has_converged(sample_beta(0.5)));
}

TEST(DensityFaults, ADistantLocationIsFound) {
  const Result result = sample_distorted(distortions::distant_location, {2459346.1});
  EXPECT_TRUE(has_converged(result));
  EXPECT_TRUE(has_mean(result["x"], 2459346.1));
  EXPECT_TRUE(has_sd(result["x"], 0.002));
}

TEST(DensityFaults, ACentredHierarchyFailsOnlyIfItsNeckHasMass) {
  std::vector<double> y{-2.494, -1.442, -0.795, -0.256, 0.256, 0.795, 1.442, 2.494};
  EXPECT_TRUE(
      has_code(sample_distorted(distortions::centred_hierarchy, y), DiagnosticCode::funnel));
  for (double& value : y) value *= 4;
  EXPECT_TRUE(has_converged(sample_distorted(distortions::centred_hierarchy, y)));
}

}  // namespace hastings::tests
