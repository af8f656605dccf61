// The interface of a back end. It has no CUDA call, SIMD type or model template.
#pragma once

#include <hastings/sampler.hpp>
#include <memory>

#include "host/backends/task.hpp"
#include "host/model/program.hpp"

namespace hastings {

struct EngineSetup {
  Program& program;
  const Layout& layout;
  const Options& options;
  u64 seed;
  int thread_count;
  /// The data of every task, or null if tasks differ in their data.
  const BoundData* shared_data;
};

class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Compiles kernels before their first task, so that a failure comes early and the time counts as
  /// compilation.
  virtual void compile_kernels(std::span<const ProposalKind> /*kinds*/) {}

  /// Runs every task to completion.
  virtual void run_tasks(std::span<Task> tasks) = 0;
};

std::unique_ptr<Engine> make_cpu_engine(const EngineSetup& setup);

/// Throws DeviceError, with the reason, if there is no usable GPU.
std::unique_ptr<Engine> make_cuda_engine(const EngineSetup& setup);

/// Returns the GPUs, or one unusable device whose description says why there are none.
std::vector<Device> list_cuda_devices();

}  // namespace hastings
