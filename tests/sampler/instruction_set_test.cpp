// Runs the CPU kernels of each instruction set that the processor supports. Other tests run only
// the widest.
#include "host/support/instruction_set.hpp"

#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numbers>
#include <optional>
#include <string>

#include "host/backends/cpu/cpu_kernels.hpp"
#include "host/model/program.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {

/// The values of HASTINGS_SIMD, by `InstructionSet::index`.
constexpr std::array instruction_set_names{"baseline", "avx2", "avx512"};

/// The parameter is an `InstructionSet::index`.
class InstructionSets : public ::testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    if (const char* value = std::getenv(variable_name)) original_value_ = value;
    const char* name = instruction_set_names.at(GetParam());
    if (GetParam() > get_widest_instruction_set().index)
      GTEST_SKIP() << "this build or this processor does not support " << name;
    setenv(variable_name, name, 1);
  }

  void TearDown() override {
    original_value_ ? setenv(variable_name, original_value_->c_str(), 1) : unsetenv(variable_name);
  }

 private:
  static constexpr const char* variable_name = "HASTINGS_SIMD";
  std::optional<std::string> original_value_;
};

INSTANTIATE_TEST_SUITE_P(Simd, InstructionSets,
                         ::testing::Range(0, static_cast<int>(instruction_set_names.size())),
                         [](const auto& test) { return instruction_set_names.at(test.param); });

TEST_P(InstructionSets, EveryProposalMatchesKnownMoments) {
  const Model model = load_test_model("correlated_normal");

  // The engine widens its kernels to the model's lane count, so both must have the selected width.
  constexpr int baseline_f32_lane_count = 16;  // Four 128-bit registers.
  const int f32_lane_count = baseline_f32_lane_count << GetParam();
  ASSERT_EQ(model.program().get_host_code(Precision::f32).f32.lane_count, f32_lane_count);
  ASSERT_EQ(model.program().get_host_code(Precision::f64).f64.lane_count, f32_lane_count / 2);
  ASSERT_EQ(get_cpu_kernels(f32_lane_count).f32_lane_count, f32_lane_count);

  // x[0] + x[1] and x[0] - x[1] are independent, with prior variance 2. The likelihood is a normal
  // density of the difference.
  constexpr double prior_variance = 2;
  constexpr double likelihood_variance = 0.2 * 0.2;
  constexpr double difference_variance = 1 / (1 / prior_variance + 1 / likelihood_variance);
  const double log_evidence =
      -0.5 * std::log(2 * std::numbers::pi * (prior_variance + likelihood_variance));

  const std::map<std::string, Options> cases{
      {"transport mixture", {.proposal = Method::automatic}},
      {"random walk", {.proposal = Method::gaussian}},
      {"diagonal random walk", {.warmup = 500, .proposal = Method::gaussian, .scale = 0.3}},
      {"componentwise", {.proposal = Method::componentwise}},
      {"user-defined", {.proposal = Method::model}},
      {"tempered transport mixture", {.proposal = Method::automatic, .temper = true}},
      {"tempered random walk", {.proposal = Method::gaussian, .temper = true}}};
  for (const Precision precision : {Precision::f64, Precision::f32}) {
    for (auto [name, options] : cases) {
      options.backend = Backend::cpu;
      options.precision = precision;
      options.seed = get_test_seed();
      options.chains = 250;  // Leaves padding lanes in the last tile.
      options.steps = 1000;
      const Result result = sample(model, {}, options);
      SCOPED_TRACE(name + " in " + result.precision);
      EXPECT_TRUE(has_converged(result));
      EXPECT_TRUE(has_mean(result["x[0]"], 0));
      EXPECT_TRUE(has_mean(result["squared_sum"], prior_variance));
      EXPECT_TRUE(has_mean(result["squared_difference"], difference_variance));
      if (options.temper) {
        const Tempering tempering = result.tempering.value_or(Tempering{});
        EXPECT_TRUE(
            is_within_error(tempering.log_evidence, log_evidence, tempering.log_evidence_se));
      }
    }
  }
}

}  // namespace hastings::tests
