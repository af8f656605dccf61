// Each diagnostic code is produced by a run that has its defect, and not by one that does not.
#include <algorithm>
#include <cmath>
#include <functional>
#include <hastings/finite.hpp>
#include <span>

#include "host/sampler/session.hpp"
#include "host/sampler/state_machine.hpp"
#include "host/support/format.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {
namespace {

/// Succeeds if `result` has a diagnostic with `code` and exactly `quantities`, and its `converged`
/// and `warnings` are consistent with its diagnostics.
::testing::AssertionResult has_diagnostic(const Result& result, DiagnosticCode code,
                                          const std::vector<std::string>& quantities = {}) {
  EXPECT_EQ(result.converged,
            std::ranges::none_of(result.diagnostics, is_failure, &Diagnostic::code));
  EXPECT_TRUE(
      std::ranges::equal(result.warnings, result.diagnostics, {}, {}, &Diagnostic::message));
  const auto found = std::ranges::find(result.diagnostics, code, &Diagnostic::code);
  if (found != result.diagnostics.end() && found->quantities == quantities)
    return ::testing::AssertionSuccess();
  auto failure = ::testing::AssertionFailure() << "the diagnostics are:";
  for (const Diagnostic& diagnostic : result.diagnostics) {
    failure << "\n"
            << to_string(diagnostic.code) << " {" << join(diagnostic.quantities, ", ")
            << "}: " << diagnostic.message;
  }
  return failure;
}

Options with_test_defaults(Options options) {
  options.backend = Backend::cpu;
  options.seed = get_test_seed();
  options.keep = 0;
  return options;
}

/// Returns a model in which x[0] is a standard normal that no diagnostic should name, and x[1] is
/// independent of it with `log_density`.
Model make_two_parameter_model(const std::function<double(double)>& log_density) {
  return Model::from_function(
      [=](std::span<const double> x) { return -0.5 * x[0] * x[0] + log_density(x[1]); }, 2);
}

Result sample_two_parameters(const std::function<double(double)>& log_density,
                             const Options& options) {
  return sample(make_two_parameter_model(log_density), {}, with_test_defaults(options));
}

double compute_normal_log_density(double x) { return -0.5 * x * x; }

/// The modes are at -5 and 5, with a barrier at 0 that a unit step does not cross.
double compute_bimodal_log_density(double x) {
  return 4 * compute_normal_log_density(std::abs(x) - 5);
}

/// The sd is 1,000, so a unit step explores it by slow diffusion.
double compute_wide_log_density(double x) { return compute_normal_log_density(x / 1000); }

/// Runs a state machine task by task, so that a test can stop it or modify its state.
class ManualRun {
 public:
  ManualRun(const Model& model, const Data& data, const Options& options)
      : session_(model, data, with_test_defaults(options)),
        sampler_(session_.make_context(*session_.data, 0, 1),
                 session_.bind_unconstrained(*session_.data)) {
    sampler_.start();
    while (!sampler_.is_sampling()) run_task(max_task_step_count);
  }

  /// Samples until each chain has taken `step_count` steps after warm-up.
  void sample_until(u64 step_count) {
    while (sampler_.get_statistics().step_count < step_count)
      run_task(step_count - sampler_.get_statistics().step_count);
  }

  // A planned task points to the state machine's own state, and planning has no side effects.
  ChainStorage& get_storage() { return *sampler_.plan_next_task(0, {}).storage; }
  SummaryAccumulators& get_accumulators() { return *sampler_.plan_next_task(0, {}).accumulators; }

  [[nodiscard]] Result get_result() const { return sampler_.get_result(); }

 private:
  static constexpr u64 max_task_step_count = 1000;

  void run_task(u64 max_step_count) {
    Task task = sampler_.plan_next_task(max_step_count, {});
    session_.engine->run_tasks({&task, 1});
    sampler_.process_task_result(task);
  }

  Session session_;
  SamplerStateMachine sampler_;
};

TEST(Diagnostics, NoneForAWellMixedRun) {
  // These counts select split R-hat, independent chains and superchains.
  for (const u64 chain_count : {24, 32, 256}) {
    const Result result =
        sample_two_parameters(compute_normal_log_density,
                              {.chains = chain_count, .warmup = 200, .steps = 1000, .scale = 1});
    EXPECT_THAT(result.warnings, ::testing::IsEmpty()) << chain_count << " chains";
    EXPECT_TRUE(result.converged);
  }
}

TEST(Diagnostics, NoDraws) {
  const ManualRun run(make_two_parameter_model(compute_normal_log_density), {},
                      {.warmup = 10, .scale = 1});
  EXPECT_TRUE(has_diagnostic(run.get_result(), DiagnosticCode::no_draws));
  EXPECT_EQ(run.get_result().diagnostics.size(), 1U);
}

TEST(Diagnostics, ImproperDensity) {
  const Result result = sample(load_test_model("univariate"), make_model_data(densities::flat),
                               with_test_defaults({.chains = 128}));
  EXPECT_TRUE(has_diagnostic(result, DiagnosticCode::improper_density, {"x"}));
  EXPECT_TRUE(std::isnan(result["x"].ess));
}

TEST(Diagnostics, NoMovementListsMoreQuantitiesThanItsMessage) {
  for (const bool has_common_initial_point : {true, false}) {
    Options options{.chains = 64, .warmup = 10, .steps = 50, .scale = 1e12};
    if (has_common_initial_point) options.init = {{"x", 0.5}};
    const Result result = sample(load_test_model("normals"), make_normals_data({1, 1, 1, 1, 1, 1}),
                                 with_test_defaults(options));
    ASSERT_TRUE(has_diagnostic(result, DiagnosticCode::no_movement,
                               {"x[0]", "x[1]", "x[2]", "x[3]", "x[4]", "x[5]"}));
    EXPECT_THAT(result.warnings, ::testing::ElementsAre(HasSubstr("x[3] and 2 more never moved")));
  }
}

TEST(Diagnostics, Funnel) {
  // Neal's funnel, in which x[9] is the log of the other coordinates' sd.
  const Model model = Model::from_function(
      [](std::span<const double> x) {
        double sum_of_squares = 0;
        for (const double value : x.first(9)) sum_of_squares += value * value;
        return compute_normal_log_density(x[9] / 1.5) - 9 * x[9] -
               0.5 * sum_of_squares * std::exp(-2 * x[9]);
      },
      10);
  const Result result = sample(
      model, {}, with_test_defaults({.chains = 512, .warmup = 1000, .steps = 256, .scale = 0.1}));
  EXPECT_TRUE(has_diagnostic(result, DiagnosticCode::funnel, {"x[9]"}));
}

TEST(Diagnostics, LongHoldingTimeToleratesOnlyAFewOrdinaryChains) {
  constexpr int step_count = 500;
  for (const int slow_count : {11, 80}) {
    ManualRun run(load_test_model("normals"), make_normals_data({1}),
                  {.chains = 2048, .warmup = 100, .steps = step_count, .scale = 2.4});
    run.sample_until(step_count);
    ChainStorage& storage = run.get_storage();
    // Each of these chains held for 60% of the run, and none is the densest.
    for (int chain = 0, marked_count = 0; marked_count < slow_count; ++chain) {
      if (std::abs(storage.get_coordinate(0, 0)[chain]) < 0.5) continue;
      storage.get_row(0, kernels::max_holding_time_row)[chain] = 0.6 * step_count;
      ++marked_count;
    }
    EXPECT_EQ(has_code(run.get_result(), DiagnosticCode::long_holding_time), slow_count == 80);
  }
}

TEST(Diagnostics, LongHoldingTimeNamesOneStuckChainAmongMany) {
  ManualRun run(load_test_model("normals"), make_normals_data({1}),
                {.chains = 1024, .warmup = 100, .steps = 500, .scale = 2.4});
  // A log density this high rejects every proposal, as at a narrow spike.
  run.get_storage().get_row(0, kernels::likelihood_row)[777] = 1000;
  run.sample_until(500);
  const Result result = run.get_result();
  ASSERT_TRUE(has_diagnostic(result, DiagnosticCode::long_holding_time));
  EXPECT_THAT(result.warnings.front(), HasSubstr("chain 777"));
}

TEST(Diagnostics, SplitRhat) {
  const Result result = sample_two_parameters(
      compute_bimodal_log_density, {.chains = 24, .warmup = 200, .steps = 2000, .scale = 1});
  EXPECT_TRUE(has_diagnostic(result, DiagnosticCode::split_rhat, {"x[1]"}));
}

TEST(Diagnostics, NestedRhat) {
  const Result result = sample_two_parameters(
      compute_bimodal_log_density, {.chains = 512, .warmup = 200, .steps = 200, .scale = 1});
  EXPECT_TRUE(has_diagnostic(result, DiagnosticCode::nested_rhat, {"x[1]"}));
}

TEST(Diagnostics, Drift) {
  double mean = 0;
  ManualRun run(
      make_two_parameter_model([&](double x) { return compute_normal_log_density(x - mean); }), {},
      {.chains = 256, .warmup = 200, .steps = 512, .scale = 1});
  run.sample_until(256);
  mean = 0.3;
  run.sample_until(512);
  EXPECT_TRUE(has_diagnostic(run.get_result(), DiagnosticCode::drift, {"x[1]"}));
}

TEST(Diagnostics, NonstationaryWarmup) {
  const Options options{.chains = 32, .warmup = 200, .steps = 8, .scale = 1};
  const auto compute_distant_log_density = [](double x) {
    return compute_normal_log_density(x - 1000);
  };
  EXPECT_TRUE(has_diagnostic(sample_two_parameters(compute_distant_log_density, options),
                             DiagnosticCode::nonstationary_warmup));
  // The stationarity test has a false alarm in 500 runs, so the control allows one in two.
  const auto has_false_alarm = [&](u64 warmup) {
    return has_code(sample_two_parameters(compute_normal_log_density,
                                          {.chains = 32, .warmup = warmup, .steps = 8, .scale = 1}),
                    DiagnosticCode::nonstationary_warmup);
  };
  EXPECT_FALSE(has_false_alarm(200) && has_false_alarm(1000));
}

TEST(Diagnostics, SlowMixing) {
  const Result result = sample_two_parameters(
      compute_wide_log_density, {.chains = 48, .warmup = 2000, .steps = 500, .scale = 1});
  EXPECT_TRUE(has_diagnostic(result, DiagnosticCode::slow_mixing, {"x[1]"}));
}

TEST(Diagnostics, LowEssAfterAFixedStepCount) {
  const Result result = sample_two_parameters(
      compute_wide_log_density, {.chains = 4, .warmup = 200, .steps = 2000, .scale = 1});
  EXPECT_TRUE(has_diagnostic(result, DiagnosticCode::low_ess, {"x[1]"}));
}

TEST(Diagnostics, LowEssAtTheEndOfTheStepBudget) {
  // The chain means alone give an ESS above 100, so only the target of 500 fails.
  const Result result = sample_two_parameters(
      compute_bimodal_log_density,
      {.chains = 256, .warmup = 200, .ess = 500, .init = {{"x", 0}}, .scale = 0.7});
  EXPECT_TRUE(has_diagnostic(result, DiagnosticCode::low_ess, {"x[1]"}));
  EXPECT_THAT(result.warnings, Contains(HasSubstr("an ESS of 500 within the budget")));
}

TEST(Diagnostics, FewRoundTripsMissedModeAndEvidenceDisagreement) {
  constexpr int step_count = 400;
  ManualRun run(load_test_model("univariate"), make_model_data(densities::uniform_prior),
                {.chains = 256, .steps = step_count, .temper = true});
  run.sample_until(2);
  EXPECT_TRUE(has_diagnostic(run.get_result(), DiagnosticCode::few_round_trips));
  run.sample_until(step_count);
  EXPECT_THAT(run.get_result().warnings, ::testing::IsEmpty());

  // The first half of the superchains now estimates twice the evidence.
  ChainStorage& storage = run.get_storage();
  for (double& sum : storage.get_row(0, kernels::importance_weight_sum_row).first(128)) sum *= 2;
  EXPECT_TRUE(has_diagnostic(run.get_result(), DiagnosticCode::evidence_disagreement));

  // One chain now has a far higher density than the proposal predicts, as in a new mode.
  storage.get_row(storage.get_posterior_level(), kernels::likelihood_row)[7] += 100;
  EXPECT_TRUE(has_diagnostic(run.get_result(), DiagnosticCode::missed_mode));
}

TEST(Diagnostics, NanDensity) {
  const Result result =
      sample_two_parameters([](double x) { return 2 * std::log(x) - x; }, {.chains = 128});
  EXPECT_TRUE(has_diagnostic(result, DiagnosticCode::nan_density));
  EXPECT_TRUE(has_converged(result));
}

TEST(Diagnostics, HeavyTails) {
  const Result result = sample_two_parameters([](double x) { return -std::log1p(x * x); }, {});
  EXPECT_TRUE(has_diagnostic(result, DiagnosticCode::heavy_tails, {"x[1]"}));
}

TEST(Diagnostics, NonFiniteReport) {
  ManualRun run(load_test_model("univariate"), make_model_data(densities::normal),
                {.chains = 128, .warmup = 100, .steps = 200, .scale = 2.4});
  run.sample_until(200);
  EXPECT_FALSE(has_code(run.get_result(), DiagnosticCode::non_finite_report));
  // One NaN draw makes all of a chain's moments NaN.
  constexpr int square_index = 2;
  SummaryAccumulators& accumulators = run.get_accumulators();
  for (const int row : {kernels::sum_row, kernels::square_sum_row})
    accumulators.moments[(square_index * kernels::moment_row_count + row) * accumulators.stride] =
        undefined;
  const Result result = run.get_result();
  EXPECT_TRUE(has_diagnostic(result, DiagnosticCode::non_finite_report, {"square"}));
  EXPECT_TRUE(has_converged(result));
}

TEST(Diagnostics, EssBelowTarget) {
  // The ESS of x[0] is about 20,000 and that of x[1] about 1,000.
  ManualRun run(load_test_model("normals"), make_normals_data({1, 6}),
                {.chains = 256, .warmup = 2000, .ess = 4000, .scale = 1.5});
  run.sample_until(400);
  const Result result = run.get_result();
  EXPECT_TRUE(has_diagnostic(result, DiagnosticCode::ess_below_target, {"x[1]"}));
  EXPECT_TRUE(has_converged(result));
}

Result sample_two_states(const Table& proposal) {
  return sample_finite({{1, 1}, proposal},
                       with_test_defaults({.chains = 128, .warmup = 50, .steps = 200}))
      .run;
}

TEST(FiniteDiagnostics, NoneForAnErgodicChain) {
  EXPECT_THAT(sample_two_states({{0.5, 0.5}, {0.5, 0.5}}).warnings, ::testing::IsEmpty());
}

TEST(FiniteDiagnostics, UnvisitedState) {
  const FiniteResult result = sample_finite(
      {{1, 1}, {{1, 1e-12}, {1e-12, 1}}},
      with_test_defaults({.chains = 128, .warmup = 50, .steps = 200, .init = {{"state", 0}}}));
  EXPECT_TRUE(has_diagnostic(result.run, DiagnosticCode::unvisited_state, {"state"}));
}

TEST(FiniteDiagnostics, ReducibleChainReplacesOtherDiagnostics) {
  const Result result = sample_two_states({{1, 0}, {0, 1}});
  EXPECT_TRUE(has_diagnostic(result, DiagnosticCode::reducible_chain, {"state"}));
  EXPECT_EQ(result.diagnostics.size(), 1U);
}

TEST(FiniteDiagnostics, PeriodicChain) {
  EXPECT_TRUE(has_diagnostic(sample_two_states({{0, 1}, {1, 0}}), DiagnosticCode::periodic_chain,
                             {"state"}));
}

}  // namespace
}  // namespace hastings::tests
