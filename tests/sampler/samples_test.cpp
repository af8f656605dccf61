// Every sample runs with default settings, and compiles for a GPU.
#include <cmath>
#include <filesystem>
#include <string>

#include "tests/test_support.hpp"

namespace hastings::tests {

Data read_sample_data(const std::string& name) {
  for (const char* extension : {".json", ".csv"}) {
    const auto file = get_source_path("samples/" + name + extension);
    if (std::filesystem::exists(file)) return read_data({file});
  }
  return {};
}

Result run_sample(const std::string& name, Options options = {}) {
  options.seed = get_test_seed();
  return sample(load_model("samples/" + name + ".hpp"), read_sample_data(name), options);
}

class Sample : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Samples, Sample,
                         ::testing::Values("banana", "bumps", "change_point", "dose_response",
                                           "eight_schools", "epidemic", "gamma_proposal", "ising",
                                           "logistic", "mixture"),
                         [](const auto& test) { return test.param; });

TEST_P(Sample, ConvergesWithNoTuning) {
  EXPECT_TRUE(has_converged(run_sample(GetParam(), {.temper = GetParam() == "mixture"})));
}

TEST_P(Sample, IsVectorisedAndCompilesThroughNvrtc) {
  Options options;
  if (GetParam() != "gamma_proposal") options.scale = 1;
  const ModelCheck report =
      check(load_model("samples/" + GetParam() + ".hpp"), read_sample_data(GetParam()), options);
  EXPECT_TRUE(report.vectorised);
#ifdef HASTINGS_WITH_CUDA
  EXPECT_GT(report.registers, 0) << report.note;
#endif
}

TEST(Samples, TenDimensionalKernelsUseNoLocalMemory) {
#ifdef HASTINGS_WITH_CUDA
  for (const Options& options :
       {Options{}, Options{.precision = Precision::f32, .scale = 1},
        Options{.proposal = Method::gaussian}, Options{.proposal = Method::componentwise}}) {
    const ModelCheck report =
        check(load_model("samples/eight_schools.hpp"), read_sample_data("eight_schools"), options);
    EXPECT_EQ(report.dimension, 10);
    EXPECT_EQ(report.local_bytes, 0) << report.note;
  }
#else
  GTEST_SKIP() << "built without CUDA";
#endif
}

TEST(Samples, CentredHierarchyIsReportedAsAFunnel) {
  const Result result = sample(load_model("benchmarks/posteriordb/schools_centred.hpp"),
                               read_sample_data("eight_schools"), {.seed = get_test_seed()});
  EXPECT_FALSE(result.converged);
  EXPECT_THAT(result.warnings.front(), HasSubstr("funnel along tau"));
}

TEST(Samples, IsingMatchesEnumeration) {
  const double coupling = read_sample_data("ising").array("coupling").values[0];
  double normalizer = 0;
  double energy = 0;
  for (int spins = 0; spins < 1 << 16; ++spins) {
    const auto get_spin = [&](int row, int col) {
      return (spins >> (row % 4 * 4 + col % 4) & 1) * 2 - 1;
    };
    int bond_sum = 0;
    for (int site = 0; site < 16; ++site) {
      bond_sum += get_spin(site / 4, site % 4) *
                  (get_spin(site / 4 + 1, site % 4) + get_spin(site / 4, site % 4 + 1));
    }
    normalizer += std::exp(coupling * bond_sum);
    energy -= std::exp(coupling * bond_sum) * bond_sum / 16;
  }
  for (const Method method : {Method::automatic, Method::componentwise}) {
    EXPECT_TRUE(has_mean(run_sample("ising", {.proposal = method})["energy"], energy / normalizer));
  }
}

TEST(Samples, TemperingEstimatesTheWeightOfANarrowMode) {
  const Result result = run_sample("mixture", {.temper = true});
  EXPECT_TRUE(has_mean(result["in_narrow_mode"], 0.3));
  const Tempering tempering = result.tempering.value_or(Tempering{});
  EXPECT_TRUE(is_within_error(tempering.log_evidence, 0, tempering.log_evidence_se));
}

TEST(Samples, EightSchoolsMatchesQuadrature) {
  // Given tau the model is Gaussian, which leaves one integral.
  const Data data = read_sample_data("eight_schools");
  const auto& y = data.array("y").values;
  const auto& sigma = data.array("sigma").values;
  double normalizer = 0;
  double mu = 0;
  double tau = 0;
  for (int cell = 0; cell < 20'000; ++cell) {
    const double t = 0.01 * (cell + 0.5);
    double precision = 1.0 / 25;
    double weighted_sum = 0;
    double log_weight = -std::log1p(t * t / 25);
    for (std::size_t j = 0; j < y.size(); ++j) {
      const double variance = sigma[j] * sigma[j] + t * t;
      precision += 1 / variance;
      weighted_sum += y[j] / variance;
      log_weight -= 0.5 * (std::log(variance) + y[j] * y[j] / variance);
    }
    const double weight = std::exp(
        log_weight + 0.5 * (weighted_sum * weighted_sum / precision - std::log(precision)));
    normalizer += weight;
    mu += weight * weighted_sum / precision;
    tau += weight * t;
  }
  for (const Precision precision : {Precision::f64, Precision::f32}) {
    const Result result = run_sample("eight_schools", {.precision = precision, .ess = 2e5});
    EXPECT_TRUE(has_mean(result["mu"], mu / normalizer));
    EXPECT_TRUE(has_mean(result["tau"], tau / normalizer));
  }
}

}  // namespace hastings::tests
