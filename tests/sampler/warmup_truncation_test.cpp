// Truncation of warm-up when the time limit is near.
#include "host/sampler/session.hpp"
#include "host/sampler/state_machine.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {

TEST(WarmupTruncation, EndsAFixedLengthWarmup) {
  for (const std::optional<double> scale : {std::optional(2.4), std::optional<double>()}) {
    const Session session(load_test_model("normals"), make_normals_data({1}),
                          {.backend = Backend::cpu,
                           .seed = get_test_seed(),
                           .chains = 64,
                           .warmup = 100'000'000,
                           .scale = scale});
    SamplerStateMachine sampler(session.make_context(*session.data, 0, 1),
                                session.bind_unconstrained(*session.data));
    sampler.start();
    for (int round = 0; round < 200 && !sampler.is_sampling(); ++round) {
      if (round >= 50) sampler.truncate_warmup();
      Task task = sampler.plan_next_task(100, {});
      session.engine->run_tasks({&task, 1});
      sampler.process_task_result(task);
    }
    EXPECT_TRUE(sampler.is_sampling()) << scale.has_value();
  }
}

}  // namespace hastings::tests
