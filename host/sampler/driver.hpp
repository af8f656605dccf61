// The loop that runs state machines on an engine, for one posterior and for groups.
#pragma once

#include <functional>

#include "host/backends/engine.hpp"
#include "host/sampler/round_size_controller.hpp"
#include "host/sampler/state_machine.hpp"

namespace hastings {

/// One posterior as the driver sees it. The jobs of a round are processed concurrently.
class Job {
 public:
  virtual ~Job() = default;

  /// Returns the state machine if it needs more steps, and otherwise null.
  virtual SamplerStateMachine* get_active_machine() = 0;

  /// Returns the draws that `finish_task` needs from the next task.
  [[nodiscard]] virtual DrawSelection select_draws() const = 0;

  /// Called after the machine has processed a task. `draws.steps` contains draw numbers.
  virtual void finish_task(Draws& draws) = 0;

  /// Called in place of `finish_task`, inside the handler of `error`, if the model failed. If this
  /// rethrows, all jobs stop.
  virtual void handle_error(const InputError& error) = 0;

  Seconds seconds;  ///< The driver adds to `warmup` and `sampling`.
};

class Driver {
 public:
  /// Receives the suggested number of steps for a round. Returns the limit to use, or nothing to
  /// stop.
  using BeginRound = std::function<std::optional<u64>(u64 suggested_step_count)>;

  Driver(Engine& engine, int thread_count) : engine_(engine), thread_count_(thread_count) {}

  /// Runs rounds, each with one task per active job, until no job is active. Returns false if
  /// `begin_round` stopped it first.
  bool run_jobs(std::span<Job* const> jobs, const BeginRound& begin_round);

 private:
  Engine& engine_;
  int thread_count_;
  RoundSizeController round_size_;
};

}  // namespace hastings
