// Each move of the transport mixture must leave a known target invariant, even when the mixture
// fits that target badly.
#include <random>

#include "host/adaptation/fitting/fitting.hpp"
#include "host/sampler/session.hpp"
#include "host/state/make_proposal.hpp"
#include "host/statistics/statistics.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {
namespace {

/// Fits two curved clusters of unequal weight, so that the mixture has a nonlinear transport map
/// and several components.
TransportMixture fit_mismatched_mixture() {
  // The seed is fixed, because the mixture must not depend on the test seed.
  std::mt19937_64 rng(3);
  std::normal_distribution<double> normal;
  const auto draw_samples = [&](int count) {
    SampleSet points{count, 2, std::vector<double>(2 * count), std::vector<double>(count)};
    for (int i = 0; i < count; ++i) {
      const double a = i % 3 == 0 ? 1.2 + 0.2 * normal(rng) : -0.6 + 0.5 * normal(rng);
      points.values[i] = a;
      points.values[count + i] = a * a - 1 + std::exp(0.7 * a) * normal(rng);
    }
    return points;
  };
  return fit_proposal({draw_samples(3072), draw_samples(1024), 4096}, FitComplexity::full).value();
}

TEST(TransportMixtureMoves, LeaveANormalTargetInvariant) {
  constexpr int chain_count = 200'000;
  const Session session(load_test_model("normals"), make_normals_data({1, 1}),
                        {.backend = Backend::cpu, .seed = get_test_seed()});
  TransportMixture proposal = fit_mismatched_mixture();
  ASSERT_TRUE(proposal.is_nonlinear());
  ASSERT_GT(proposal.get_component_count(), 1);
  proposal.pcn_step_size = 0.6;

  const auto compute_max_moment_z_score = [&](const TransportMixture& mixture) {
    const Proposal staged_proposal = make_proposal(mixture);
    std::mt19937_64 rng(get_test_seed());
    std::normal_distribution<double> normal;
    ChainStorage storage(1, chain_count, 2);
    storage.fill_row(kernels::proposal_state_row, undefined);
    for (int c = 0; c < chain_count; ++c) {
      const double a = storage.get_coordinate(0, 0)[c] = normal(rng);
      const double b = storage.get_coordinate(0, 1)[c] = normal(rng);
      storage.get_row(0, kernels::likelihood_row)[c] = -0.5 * (a * a + b * b) - std::log(2 * pi);
    }
    const double beta = 1;
    Task task;
    task.storage = &storage;
    task.data = session.data.get();
    task.proposals = {&staged_proposal, 1};
    task.betas = {&beta, 1};
    task.steps = {0, 24};
    task.chain_count = chain_count;
    session.engine->run_tasks({&task, 1});
    EXPECT_GT(task.counts[0].accepted_count, 2U * chain_count);
    double max_z_score = 0;
    for (int i = 0; i < 2; ++i) {
      const Moments moments = compute_moments(storage.get_coordinate(0, i));
      max_z_score = std::max({max_z_score, std::abs(moments.mean) * std::sqrt(chain_count),
                              std::abs(moments.variance - 1) * std::sqrt(chain_count / 2.0)});
    }
    return max_z_score;
  };
  for (const kernels::MoveCycle cycle : {kernels::MoveCycle{16, 0}, kernels::MoveCycle{0, 16},
                                         kernels::MoveCycle{0, 0}, kernels::MoveCycle{5, 5}}) {
    proposal.cycle = cycle;
    EXPECT_LT(compute_max_moment_z_score(proposal), max_standard_errors)
        << cycle.independence_count << " independence moves, " << cycle.pcn_count << " pCN moves";
  }

  // Negative control: the component probabilities differ from those in the Hastings ratio.
  proposal.cycle = {16, 0};
  proposal.terms[2].threshold = 0.9F * proposal.terms[2].threshold;
  proposal.terms[1].threshold = 0.9F * proposal.terms[1].threshold;
  EXPECT_GT(compute_max_moment_z_score(proposal), max_standard_errors);
}

}  // namespace
}  // namespace hastings::tests
