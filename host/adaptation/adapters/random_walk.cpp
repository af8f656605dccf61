// `--proposal gaussian`: a random walk whose covariance follows the chains'.
#include "host/adaptation/adapters/random_walk.hpp"

#include "host/adaptation/make_method.hpp"

namespace hastings {
namespace {

class RandomWalkAdapter : public ProposalAdapter {
 public:
  [[nodiscard]] Proposal make_initial_proposal(
      const RunConfig& config, int dimension,
      const std::vector<double>& periodic_centres) const override {
    return make_isotropic_walk(dimension, config.scale.value_or(get_optimal_walk_scale(dimension)),
                               periodic_centres);
  }

  void update(const AdaptedLevel& level, const Window& window) override {
    RandomWalk& walk = *get_if<RandomWalk>(level.proposal);
    walk.periodic_centres = window.periodic_centres;
    const int snapshot_count =
        choose_snapshot_count(level.storage, window, is_full_refit_due(level.config, window, 0));
    std::optional<TransportMixture> fitted =
        fit_proposal(level.history.collect_samples(snapshot_count, window.periodic_centres),
                     FitComplexity::covariance);
    if (!fitted) return;

    const int dimension = level.storage.dimension;
    walk.walk_scale = walk.scale_search ? get_optimal_walk_scale(dimension)
                                        : carry_over_walk_scale(walk.walk_scale, dimension);
    walk.scale_search.reset();
    walk.shape = fitted->shape;
    walk.factor = std::move(fitted->factor);
    walk.multiply_factor(walk.walk_scale);
  }

  void observe(const AdaptedLevel& level, int /*segment_index*/, double acceptance_rate) override {
    RandomWalk& walk = *get_if<RandomWalk>(level.proposal);
    if (walk.scale_search) return;
    const double multiplier =
        compute_walk_scale_factor(walk.walk_scale, acceptance_rate, level.storage.dimension);
    walk.walk_scale *= multiplier;
    walk.multiply_factor(multiplier);
    limit_periodic_scales(walk.factor, walk.periodic_centres);
  }
};

}  // namespace

Proposal make_isotropic_walk(int dimension, double scale,
                             const std::vector<double>& periodic_centres) {
  return make_proposal(
      RandomWalk{.factor = std::vector(dimension, scale), .periodic_centres = periodic_centres});
}

template <>
MethodInfo describe_method<kernels::RandomWalkProposal>() {
  return make_method<RandomWalk, RandomWalkAdapter>(
      {.name = "gaussian", .accepts_scale = true, .searches_scale = true});
}

}  // namespace hastings
