// Tests of the CUDA engine that inspect the fake runtime or inject faults into it.
#include <cmath>
#include <string>
#include <vector>

#include "tests/backends/cuda/fake_runtime.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {

class CudaEngine : public ::testing::Test {
 protected:
  void TearDown() override {
    EXPECT_EQ(fake_cuda::get_state().live_allocation_count, 0);
    fake_cuda::get_state() = {};
  }

  static Result run_model(const Options& options) {
    return sample(load_test_model("univariate"),
                  make_model_data(options.temper ? densities::bimodal : densities::normal),
                  options);
  }

  Options walk_options{
      .seed = get_test_seed(), .chains = 100, .warmup = 0, .steps = 20, .scale = 2.4};
};

TEST_F(CudaEngine, IsSelectedWhenAGpuIsAvailable) {
  EXPECT_EQ(run_model(walk_options).backend, "cuda");
  EXPECT_GT(fake_cuda::get_state().launch_count, 0);
}

TEST_F(CudaEngine, MatchesTheDrawsOfTheCpuEngine) {
  const Draws cuda_draws = run_model(walk_options).draws;
  walk_options.backend = Backend::cpu;
  const Draws cpu_draws = run_model(walk_options).draws;
  ASSERT_EQ(cuda_draws.values.size(), cpu_draws.values.size());
  // Rounding could flip one acceptance, after which that pair of chains diverges.
  int matching_chain_count = 0;
  for (std::size_t c = 0; c < 100; ++c)
    matching_chain_count += std::abs(cuda_draws(19, c, 0) - cpu_draws(19, c, 0)) < 1e-3 ? 1 : 0;
  EXPECT_GE(matching_chain_count, 98);
}

TEST_F(CudaEngine, OverlapsBatchesWithoutChangingResults) {
  const Options tempered{
      .seed = get_test_seed(), .chains = 300, .warmup = 60, .steps = 15, .temper = true};
  walk_options.chains = 300;
  for (const Options& options : {walk_options, tempered}) {
    fake_cuda::get_state() = {.resident_thread_count = 1 << 20};
    const Result single_batch = run_model(options);
    EXPECT_EQ(fake_cuda::get_state().overlapping_upload_count, 0);
    fake_cuda::get_state().resident_thread_count = 64;
    const Result multiple_batches = run_model(options);
    EXPECT_GT(fake_cuda::get_state().overlapping_upload_count, 0);
    EXPECT_EQ(multiple_batches.acceptance_rate, single_batch.acceptance_rate);
    EXPECT_EQ(multiple_batches["x"].mean, single_batch["x"].mean);
    EXPECT_EQ(multiple_batches["x"].q95, single_batch["x"].q95);
    EXPECT_EQ(multiple_batches.draws.values, single_batch.draws.values);
  }
}

TEST_F(CudaEngine, ThrowsIfDeviceAndHostDensitiesDiffer) {
  fake_cuda::get_state().skips_kernels = true;
  EXPECT_THAT(get_error_message<DeviceError>([&] { run_model(walk_options); }),
              HasSubstr("HASTINGS_FN"));
}

TEST_F(CudaEngine, ReportsEachFailedAllocationAndLeaksNothing) {
  int failure_count = 0;
  for (int allocation_limit = 0;; ++allocation_limit) {
    fake_cuda::get_state().allocations_until_failure = allocation_limit;
    const std::string message = get_error_message<DeviceError>([&] { run_model(walk_options); });
    EXPECT_EQ(fake_cuda::get_state().live_allocation_count, 0);
    if (fake_cuda::get_state().allocations_until_failure >= 0) break;
    EXPECT_THAT(message, HasSubstr("out of memory"));
    ++failure_count;
  }
  EXPECT_GT(failure_count, 4);
}

TEST_F(CudaEngine, DeliversDeviceDrawsOnTheCallersStream) {
  int stream = 0;
  walk_options.stream = reinterpret_cast<CUstream_st*>(&stream);
  std::vector<double> last_chain;
  walk_options.callbacks.device_draws = [&](const DeviceDraws& draws) {
    EXPECT_EQ(draws.stream, walk_options.stream);
    for (std::size_t draw = 0; draw < draws.draws; ++draw) {
      last_chain.push_back(
          static_cast<const double*>(draws.values)[draw * draws.rows * draws.chains + 99]);
    }
  };
  const Draws draws = run_model(walk_options).draws;
  EXPECT_EQ(fake_cuda::get_state().last_stream, &stream);
  ASSERT_EQ(last_chain.size(), 20U);
  for (std::size_t draw = 0; draw < 20; ++draw) EXPECT_EQ(last_chain[draw], draws(draw, 99, 0));
}

}  // namespace hastings::tests
