// The library API, as a program that embeds it uses it.
#include <csignal>
#include <future>
#include <map>
#include <span>
#include <stdexcept>
#include <vector>

#include "tests/test_support.hpp"

namespace hastings::tests {

double compute_shifted_normal_lpdf(std::span<const double> x) {
  return -0.5 * (x[0] * x[0] + (x[1] - 3) * (x[1] - 3));
}

TEST(Library, SamplesAFunctionWithoutOutputOrSignalHandlers) {
  ::testing::internal::CaptureStdout();
  ::testing::internal::CaptureStderr();
  const Result result =
      sample(Model::from_function(compute_shifted_normal_lpdf, 2), {}, {.seed = get_test_seed()});
  EXPECT_EQ(::testing::internal::GetCapturedStdout() + ::testing::internal::GetCapturedStderr(),
            "");
  EXPECT_EQ(std::signal(SIGINT, SIG_DFL), SIG_DFL);
  EXPECT_TRUE(has_converged(result));
  EXPECT_TRUE(has_mean(result["x[1]"], 3));
}

TEST(Library, PropagatesAnExceptionFromTheFunction) {
  const Model model = Model::from_function(
      [](std::span<const double> x) {
        return x[0] > 1 ? throw std::domain_error("user error") : 0.0;
      },
      1);
  EXPECT_EQ(get_error_message<std::domain_error>([&] { sample(model); }), "user error");
}

TEST(Library, RunsTwoSamplersConcurrently) {
  const Model model = load_test_model("normals");
  const auto sample_draws = [&](double sd) {
    return sample(model, make_normals_data({sd, 1}), {.seed = get_test_seed()}).draws.values;
  };
  auto first = std::async(std::launch::async, sample_draws, 2);
  auto second = std::async(std::launch::async, sample_draws, 5);
  EXPECT_EQ(first.get(), sample_draws(2));
  EXPECT_EQ(second.get(), sample_draws(5));
}

TEST(Library, ReportsProgressAndCanBeCancelledAndContinued) {
  Options options{.backend = Backend::cpu, .seed = get_test_seed(), .steps = 300};
  const Result uninterrupted =
      sample(load_test_model("normals"), make_normals_data({1, 1}), options);
  std::vector<Progress> reports;
  bool should_cancel = true;
  options.callbacks.progress = [&](const Progress& progress) { reports.push_back(progress); };
  options.callbacks.cancelled = [&] {
    return should_cancel && !reports.empty() && reports.back().phase == Phase::sampling &&
           reports.back().steps >= 64;
  };
  Sampler sampler(load_test_model("normals"), make_normals_data({1, 1}), options);
  const Result partial = sampler.run();
  EXPECT_TRUE(partial.interrupted);
  EXPECT_EQ(partial.steps, 64U);
  EXPECT_EQ(reports.front().phase, Phase::warmup);
  should_cancel = false;
  const Result finished = sampler.run();
  EXPECT_FALSE(finished.interrupted);
  EXPECT_EQ(finished.draws.values, uninterrupted.draws.values);
}

TEST(Library, PassesEveryDrawToTheCallbackAndStoresASubset) {
  Options options{.seed = get_test_seed(), .chains = 100, .steps = 3000, .thin = 2, .keep = 1000};
  std::map<std::int64_t, double> first_chain;
  std::size_t draw_count = 0;
  options.callbacks.draws = [&](const Draws& draws) {
    draw_count += draws.size() * draws.chains;
    for (std::size_t draw = 0; draw < draws.size(); ++draw)
      first_chain[draws.steps[draw]] = draws(draw, 0, 1);
  };
  const Draws stored = sample(load_test_model("normals"), make_normals_data({1, 1}), options).draws;
  EXPECT_EQ(draw_count, 150'000U);
  EXPECT_LE(stored.size() * stored.chains, 1000U);
  EXPECT_GT(stored.size() * stored.chains, 450U);
  for (std::size_t draw = 0; draw < stored.size(); ++draw) {
    EXPECT_EQ(stored.steps[draw], static_cast<std::int64_t>(draw + 1) * stored.steps[0]);
    EXPECT_EQ(stored(draw, 0, 1), first_chain[stored.steps[draw]]);
  }
}

TEST(Library, StopsAtTheStepBudget) {
  const Result result = sample(load_test_model("normals"), make_normals_data({1}),
                               {.backend = Backend::cpu,
                                .seed = get_test_seed(),
                                .chains = 64,
                                .warmup = 10,
                                .ess = 100,
                                .scale = 1e-4});
  EXPECT_FALSE(result.converged);
  EXPECT_EQ(result.steps, 4096U);
}

TEST(Library, ReportsInvalidOptionsAndData) {
  const auto get_sample_error = [](const Data& data, const Options& options) {
    return get_error_message([&] { sample(load_test_model("normals"), data, options); });
  };
  const Data data = make_normals_data({1, 1});
  EXPECT_THAT(get_sample_error(data, {.chains = 0}), HasSubstr("--chains"));
  EXPECT_THAT(get_sample_error(data, {.steps = 10, .ess = 10}), HasSubstr("give one"));
  EXPECT_THAT(get_sample_error(data, {.scale = -1}), HasSubstr("--scale"));
  EXPECT_THAT(get_sample_error(data, {.proposal = Method::model}), HasSubstr("propose"));
  EXPECT_THAT(get_sample_error(data, {.init = {{"x[2]", 0}}}), HasSubstr("x[0..1]"));
  EXPECT_THAT(get_sample_error(make_normals_data(std::vector<double>(5001, 1)), {}),
              HasSubstr("5000"));
  EXPECT_THAT(get_sample_error({}, {}), HasSubstr("sd"));
}

TEST(Library, ParsesEveryMethodName) {
  EXPECT_EQ(parse_method("auto"), Method::automatic);
  EXPECT_EQ(parse_method("gaussian"), Method::gaussian);
  EXPECT_EQ(parse_method("componentwise"), Method::componentwise);
  EXPECT_EQ(parse_method("model"), Method::model);
}

TEST(Library, RejectsAnUnknownMethodName) {
  for (const std::string name : {"", "automatic", "Gaussian", "gauss"}) {
    EXPECT_THAT(get_error_message([&] { parse_method(name); }),
                ::testing::AllOf(HasSubstr("auto|gaussian|componentwise|model"),
                                 HasSubstr('"' + name + '"')));
  }
}

TEST(Library, SamplesAThousandDimensions) {
  const Result result =
      sample(load_test_model("normals"), make_normals_data(std::vector<double>(1000, 0.5)),
             {.backend = Backend::cpu,
              .precision = Precision::f32,
              .seed = get_test_seed(),
              .chains = 256,
              .steps = 200});
  EXPECT_TRUE(has_mean(result["x[999]"], 0));
  EXPECT_TRUE(has_sd(result["x[0]"], 0.5));
}

}  // namespace hastings::tests
