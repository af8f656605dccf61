#include "host/sampler/driver.hpp"

#include "host/support/parallel.hpp"
#include "host/support/profile_range.hpp"

namespace hastings {
namespace {

struct ActiveJob {
  Job& job;
  SamplerStateMachine& machine;
  u64 evaluation_count = 0;  ///< In this round.
};

void process_task(const ActiveJob& active, Task& task, double engine_seconds) {
  Job& job = active.job;
  double& seconds = active.machine.is_sampling() ? job.seconds.sampling : job.seconds.warmup;
  const auto start = std::chrono::steady_clock::now();
  try {
    active.machine.process_task_result(task);
  } catch (const InputError& error) {
    job.handle_error(error);
    return;
  }
  seconds += engine_seconds + get_seconds_since(start);
  job.finish_task(task.local_draws.draws);
}

}  // namespace

bool Driver::run_jobs(std::span<Job* const> jobs, const BeginRound& begin_round) {
  std::vector<ActiveJob> active_jobs;
  std::vector<Task> tasks;
  while (true) {
    active_jobs.clear();
    u64 evaluations_per_step = 0;
    for (Job* job : jobs) {
      SamplerStateMachine* machine = job->get_active_machine();
      if (machine == nullptr) continue;
      active_jobs.push_back({*job, *machine});
      evaluations_per_step += machine->get_evaluations_per_step();
    }
    if (active_jobs.empty()) return true;
    const std::optional<u64> max_step_count =
        begin_round(round_size_.get_step_count(evaluations_per_step));
    if (!max_step_count) return false;

    tasks.clear();
    u64 evaluation_count = 0;
    for (ActiveJob& active : active_jobs) {
      tasks.push_back(active.machine.plan_next_task(*max_step_count, active.job.select_draws()));
      active.evaluation_count =
          tasks.back().steps.step_count * active.machine.get_evaluations_per_step();
      evaluation_count += active.evaluation_count;
    }
    const auto start = std::chrono::steady_clock::now();
    engine_.run_tasks(tasks);
    const double seconds = get_seconds_since(start);
    round_size_.observe(evaluation_count, seconds);

    parallel_for(tasks.size(), thread_count_, [&](std::size_t i, int /*thread*/) {
      process_task(active_jobs[i], tasks[i],
                   seconds * active_jobs[i].evaluation_count / evaluation_count);
    });
  }
}

}  // namespace hastings
