// The calibration of the Monte Carlo standard error, and the accuracy of the quantiles.
#include <cmath>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "host/statistics/statistics.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {
namespace {

/// Returns, for each of `run_count` independent runs, the mean over the parameters of
/// z^2 = ((mean - `true_mean`) / MCSE)^2.
std::vector<double> sample_mean_squared_z_scores(const Model& model, const Data& data,
                                                 Options options, double true_mean, int run_count) {
  options.backend = Backend::cpu;
  options.threads = 1;
  options.keep = 0;
  std::vector<double> mean_squares(run_count);
  for (int run = 0; run < run_count; ++run) {
    options.seed = get_test_seed() * run_count + run;
    const Result result = sample(model, data, options);
    const std::size_t parameter_count = result.variables.front().size;
    for (const Summary& summary : std::span(result.summaries).first(parameter_count)) {
      const double z_score = (summary.mean - true_mean) / summary.mcse_mean;
      mean_squares[run] += z_score * z_score / parameter_count;
    }
  }
  return mean_squares;
}

/// Tests that E[z^2] = `expected` if each MCSE is multiplied by `mcse_factor`. The standard error
/// comes from the variance between runs, so the z scores of one run may be dependent.
::testing::AssertionResult is_calibrated(const std::vector<double>& mean_squares, double expected,
                                         double mcse_factor = 1) {
  const Moments moments = compute_moments(mean_squares);
  const double relative_error = std::sqrt(moments.variance / mean_squares.size()) / moments.mean;
  return is_within_error(moments.mean / (mcse_factor * mcse_factor), expected,
                         relative_error * expected);
}

/// With n z scores the standard error of E[z^2] is sqrt(2 / n). At n = 6,144 an MCSE that is 10%
/// too large or too small moves it by 10 or 13 standard errors.
void expect_calibrated_to_ten_percent(const std::vector<double>& mean_squares, double expected) {
  EXPECT_TRUE(is_calibrated(mean_squares, expected));
  EXPECT_FALSE(is_calibrated(mean_squares, expected, 0.9));
  EXPECT_FALSE(is_calibrated(mean_squares, expected, 1.1));
}

/// With the MCSE from the means of `chain_count` chains, z has a Student t distribution.
double compute_student_t_variance(int chain_count) {
  return (chain_count - 1.0) / (chain_count - 3);
}

/// Returns the mean squared z scores of 6,144 parameters of standard normal targets.
std::vector<double> sample_standard_normals(int dimension, const Options& options) {
  constexpr int z_score_count = 6144;
  return sample_mean_squared_z_scores(load_test_model("normals"),
                                      make_normals_data(std::vector<double>(dimension, 1)), options,
                                      0, z_score_count / dimension);
}

TEST(MonteCarloError, IsCalibratedFromChainMeans) {
  constexpr int chain_count = 128;
  expect_calibrated_to_ten_percent(sample_standard_normals(8, {.chains = chain_count}),
                                   compute_student_t_variance(chain_count));
}

TEST(MonteCarloError, IsCalibratedFromBatchMeans) {
  // As in a t statistic, noise in the estimated variance raises E[z^2]. At this chain length it was
  // measured as 1.025 +- 0.006.
  constexpr double expected = 1.025;
  // This many steps make the batches merge twice.
  expect_calibrated_to_ten_percent(
      sample_standard_normals(4, {.chains = 16, .warmup = 300, .steps = 1000, .scale = 1.2}),
      expected);
}

TEST(MonteCarloError, IsCalibratedOnASkewedTarget) {
  constexpr int chain_count = 128;
  constexpr int run_count = 200;
  EXPECT_TRUE(
      is_calibrated(sample_mean_squared_z_scores(load_test_model("univariate"),
                                                 make_model_data(densities::unconstrained_gamma),
                                                 {.chains = chain_count}, 3, run_count),
                    compute_student_t_variance(chain_count)));
}

/// Tests the MCSE of each quantile, and the tail ESS, on 8 standard normals in each of 192 runs.
void expect_calibrated_quantile_errors(Options options) {
  constexpr int dimension = 8;
  constexpr int run_count = 192;
  constexpr double q95 = 1.6448536269514722;
  constexpr double density_at_q95 = 0.10313564037537128;
  options.backend = Backend::cpu;
  options.threads = 1;
  options.keep = 0;
  const Model model = load_test_model("normals");
  const Data data = make_normals_data(std::vector<double>(dimension, 1));
  std::map<std::string, std::vector<double>> mean_squares;
  for (int run = 0; run < run_count; ++run) {
    options.seed = get_test_seed() * run_count + run;
    for (const Summary& summary : sample(model, data, options).summaries) {
      const double tail_error = std::sqrt(0.05 * 0.95 / summary.ess_tail) / density_at_q95;
      for (const auto& [name, z_score] :
           {std::pair{"mcse_q05", (summary.q05 + q95) / summary.mcse_q05},
            {"mcse_q50", summary.q50 / summary.mcse_q50},
            {"mcse_q95", (summary.q95 - q95) / summary.mcse_q95},
            {"ess_tail", (summary.q95 - q95) / tail_error}}) {
        mean_squares[name].resize(run_count);
        mean_squares[name][run] += z_score * z_score / dimension;
      }
    }
  }
  // With 1,536 z scores, an error that is 20% too small or 25% too large moves E[z^2] by 14 or 9
  // standard errors.
  for (const auto& [name, values] : mean_squares) {
    SCOPED_TRACE(name);
    // Noise in an estimated variance raises E[z^2], and taking the smaller ESS of two tails lowers
    // it. These were measured within 0.02, over 12,000 z scores for each test.
    const double expected = name == "ess_tail" ? 0.89 : 1.06;
    EXPECT_TRUE(is_calibrated(values, expected));
    EXPECT_FALSE(is_calibrated(values, expected, 0.8));
    EXPECT_FALSE(is_calibrated(values, expected, 1.25));
  }
}

TEST(QuantileError, IsCalibratedForManyShortChains) {
  expect_calibrated_quantile_errors({.chains = 128, .warmup = 300, .steps = 150, .scale = 0.84});
}

TEST(QuantileError, IsCalibratedForFewLongChains) {
  expect_calibrated_quantile_errors({.chains = 16, .warmup = 300, .steps = 1000, .scale = 0.84});
}

TEST(Quantiles, AreAccurateNearASharpPeak) {
  // Gamma(1/2, 1) has a twentieth of its mass within 0.002 of zero, far inside one bin.
  const Model model = Model::from_function(
      [](std::span<const double> x) { return x[0] > 0 ? -0.5 * std::log(x[0]) - x[0] : -INFINITY; },
      1);
  const Result result = sample(model, {}, {.seed = get_test_seed(), .ess = 1e5, .keep = keep_all});
  std::vector<double> values;
  for (std::size_t i = 0; i < result.draws.values.size(); i += result.draws.columns)
    values.push_back(result.draws.values[i]);
  const double subsample_error = 0.5 / std::sqrt(1024);
  EXPECT_GT(result["x[0]"].q05, 0);
  EXPECT_GT(result["x[0]"].q05, select_quantile(values, 0.05 - subsample_error));
  EXPECT_LT(result["x[0]"].q05, select_quantile(values, 0.05 + subsample_error));
  // The exact quantile is z^2 / 2 for P(|Z| < z) = 0.05. Its MCSE includes the subsample's error.
  EXPECT_TRUE(is_within_error(result["x[0]"].q05, 0.00196607, result["x[0]"].mcse_q05));
  EXPECT_NEAR(result["x[0]"].q95, select_quantile(values, 0.95), 0.01);
}

}  // namespace
}  // namespace hastings::tests
