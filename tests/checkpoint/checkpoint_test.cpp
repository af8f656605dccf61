// Property tests of checkpoints, over random options and random corruption.
#include <rapidcheck.h>

#include <rapidcheck/detail/TestListenerAdapter.h>
#include <fstream>
#include <sstream>
#include <string>

#include "host/support/hash.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {

/// Checks `property` with the test seed. Shrinking is disabled, because each case is a complete
/// run.
template <class Property>
void check_property(int case_count, const Property& property) {
  rc::detail::TestParams parameters;
  parameters.seed = get_test_seed();
  parameters.maxSuccess = case_count;
  parameters.disableShrinking = true;
  rc::detail::TestListenerAdapter listener;
  const auto result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters, listener);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

int generate_integer(int min_value, int max_value) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(min_value, max_value + 1));
}

Result run_bimodal(const Options& options) {
  return sample(load_test_model("univariate"), make_model_data(densities::bimodal), options);
}

TEST(Checkpoint, ResumesAnyRunFromAnyRound) {
  check_property(25, [] {
    const ScopedDirectory interrupted;
    const ScopedDirectory uninterrupted;
    Options options{.backend = Backend::cpu,
                    .seed = generate_integer(0, 1000),
                    .chains = generate_integer(1, 150),
                    .warmup = generate_integer(40, 600),
                    .steps = generate_integer(20, 400),
                    .thin = static_cast<std::uint64_t>(generate_integer(1, 7)),
                    .proposal = static_cast<Method>(generate_integer(0, 2)),
                    .temper = generate_integer(0, 2) == 0,
                    .keep = generate_integer(0, 3000),
                    .output = Output{uninterrupted.path}};
    const Result expected = run_bimodal(options);

    options.output = Output{interrupted.path};
    int remaining_rounds = generate_integer(0, 150);
    options.callbacks.cancelled = [&] { return remaining_rounds-- == 0; };
    run_bimodal(options);
    const Result resumed = run_bimodal(open_run(interrupted.path).options);
    RC_ASSERT(read_file(interrupted.path / "draws.store") ==
              read_file(uninterrupted.path / "draws.store"));
    RC_ASSERT(read_file(interrupted.path / "summary.csv") ==
              read_file(uninterrupted.path / "summary.csv"));
    RC_ASSERT(resumed.warmup_trace.values == expected.warmup_trace.values);
  });
}

TEST(Checkpoint, RejectsAnyCorruption) {
  const ScopedDirectory directory;
  run_bimodal(
      {.backend = Backend::cpu, .chains = 8, .steps = 20, .output = Output{directory.path}});
  const std::string original_bytes = read_file(directory.path / "checkpoint").value_or("");
  ASSERT_FALSE(original_bytes.empty());
  check_property(100, [&] {
    std::string bytes = original_bytes;
    const int offset = generate_integer(0, 1) == 0
                           ? generate_integer(0, 60)
                           : generate_integer(0, static_cast<int>(bytes.size()) - 1);
    generate_integer(0, 1) == 0
        ? bytes.resize(offset)
        : void(bytes[offset] = static_cast<char>(bytes[offset] ^ (1 << generate_integer(0, 7))));
    std::ofstream(directory.path / "checkpoint", std::ios::binary) << bytes;
    RC_ASSERT(get_error_message([&] { open_run(directory.path); }).find("damaged") !=
              std::string::npos);
  });
}

TEST(Checkpoint, RejectsAChangedOption) {
  const ScopedDirectory directory;
  run_bimodal(
      {.backend = Backend::cpu, .chains = 8, .steps = 20, .output = Output{directory.path}});
  Options options = open_run(directory.path).options;
  options.thin = 2;
  EXPECT_THAT(get_error_message([&] { run_bimodal(options); }), HasSubstr("option thin"));
}

}  // namespace hastings::tests
