// A run that is cancelled and resumed from its checkpoint reproduces an uninterrupted run.
#include <cstdint>
#include <filesystem>

#include "host/support/hash.hpp"
#include "tests/backends/backend.hpp"

namespace hastings::tests {

HASTINGS_ON_EVERY_BACKEND(Resume);

/// Returns `options` with callbacks that cancel the run once `phase` has taken `min_step_count`
/// steps. `progress` receives each report, and must outlive the run.
Options cancel_in_phase(Options options, Phase phase, std::uint64_t min_step_count,
                        Progress& progress) {
  options.callbacks.progress = [&progress](const Progress& latest) { progress = latest; };
  options.callbacks.cancelled = [&progress, phase, min_step_count] {
    return progress.phase == phase && progress.steps >= min_step_count;
  };
  return options;
}

TEST_P(Resume, ReproducesDrawsAfterCancellationInWarmupAndSampling) {
  constexpr std::uint64_t step_count = 300;
  constexpr std::uint64_t min_steps_before_cancellation = 40;
  for (const bool temper : {false, true}) {
    SCOPED_TRACE(temper ? "tempered" : "not tempered");
    const Data data = make_model_data(temper ? densities::bimodal : densities::unconstrained_gamma);
    const ScopedDirectory uninterrupted;
    const ScopedDirectory interrupted;
    Options options{.chains = 70,
                    .warmup = 300,
                    .steps = step_count,
                    .temper = temper,
                    .keep = keep_all,
                    .output = Output{uninterrupted.path}};
    const Result expected = run_model("univariate", data, options);

    options.output = Output{interrupted.path};
    for (const Phase phase : {Phase::warmup, Phase::sampling}) {
      Progress progress;
      const Result partial =
          run_model("univariate", data,
                    cancel_in_phase(options, phase, min_steps_before_cancellation, progress));
      ASSERT_TRUE(partial.interrupted);
      ASSERT_EQ(partial.steps > 0, phase == Phase::sampling);
      ASSERT_LT(partial.steps, step_count);
      options = open_run(interrupted.path).options;
    }
    // This bypasses `run_model`, so that the checkpoint alone selects the back end.
    const Result resumed = sample(load_test_model("univariate"), data, options);

    EXPECT_FALSE(resumed.interrupted);
    EXPECT_EQ(resumed.backend, expected.backend);
    EXPECT_EQ(resumed.steps, step_count);
    EXPECT_EQ(resumed.acceptance_rate, expected.acceptance_rate);
    EXPECT_EQ(resumed.warmup_trace.values, expected.warmup_trace.values);
    for (const char* name : {"draws.store", "summary.csv"}) {
      EXPECT_TRUE(read_file(interrupted.path / name) ==
                  read_file(uninterrupted.path / name).value_or("missing"))
          << name;
    }
  }
}

}  // namespace hastings::tests
