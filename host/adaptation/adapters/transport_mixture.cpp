// `--proposal auto`: a transport mixture, fitted to the chains. Until the first fit succeeds, the
// level's proposal is the random walk of the scale search.
#include "host/adaptation/adapters/transport_mixture.hpp"

#include <algorithm>

#include "host/adaptation/adapters/random_walk.hpp"
#include "host/adaptation/make_method.hpp"
#include "host/adaptation/modes/basin_mixture.hpp"
#include "host/adaptation/modes/basin_set.hpp"
#include "host/statistics/statistics.hpp"

namespace hastings {
namespace {

/// Each segment of a window uses one kind of move, so that each kind's acceptance rate is known.
/// Segments 0 and 2 are random-walk moves.
class TransportMixtureAdapter : public ProposalAdapter {
 public:
  [[nodiscard]] Proposal make_initial_proposal(
      const RunConfig& /*config*/, int dimension,
      const std::vector<double>& periodic_centres) const override {
    return make_isotropic_walk(dimension, get_optimal_walk_scale(dimension), periodic_centres);
  }

  void update(const AdaptedLevel& level, const Window& window) override {
    auto* current = get_if<TransportMixture>(level.proposal);
    const bool is_complex = current != nullptr && current->is_complex();
    const bool is_due = is_full_refit_due(level.config, window, independence_acceptance_);
    if (!level.basins.empty()) {
      if (is_due || !level.allows_jumps || !window.periodic_centres.empty() || !is_complex)
        refit_to_basins(level, window);
      return;
    }
    // A complex fit is expensive, so in the coarse stage one serves for several windows.
    if (is_complex && !is_due && window.periodic_centres.empty()) return;

    (current != nullptr ? current->periodic_centres
                        : get_if<RandomWalk>(level.proposal)->periodic_centres) =
        window.periodic_centres;
    const bool is_full_refit =
        is_due && (is_complex || window.has_new_mode ||
                   independence_acceptance_ < get_schedule(level.config).good_fit_acceptance);
    refit(level, window, choose_snapshot_count(level.storage, window, is_full_refit),
          is_full_refit || is_complex ? FitComplexity::full : FitComplexity::single_component);
  }

  Segment begin_segment(const AdaptedLevel& level, int segment_index, Segment planned) override {
    if (auto* mixture = get_if<TransportMixture>(level.proposal)) {
      constexpr int length = kernels::MoveCycle::length;
      const bool is_independent = segment_index == independence_segment && level.allows_jumps;
      const bool is_pcn = segment_index % 2 == 1 && !is_independent;
      mixture->cycle = {.independence_count = is_independent ? length : 0,
                        .pcn_count = is_pcn ? length : 0};
    }
    return planned;
  }

  void observe(const AdaptedLevel& level, int segment_index, double acceptance_rate) override {
    auto* mixture = get_if<TransportMixture>(level.proposal);
    if (mixture == nullptr) return;
    if (segment_index == independence_segment) {
      independence_acceptance_ = acceptance_rate;
    } else if (segment_index == pcn_segment) {
      constexpr double target_rate = 0.3;
      constexpr double min_step_size = 0.01;
      mixture->pcn_step_size =
          std::clamp(mixture->pcn_step_size * compute_scale_factor(acceptance_rate, target_rate),
                     min_step_size, 1.0);
    } else {
      mixture->walk_scale *=
          compute_walk_scale_factor(mixture->walk_scale, acceptance_rate, level.storage.dimension);
    }
  }

  void freeze(const AdaptedLevel& level) override {
    constexpr double min_independence_acceptance = 0.3;
    constexpr kernels::MoveCycle independence_cycle{.independence_count = 15, .pcn_count = 0};
    constexpr kernels::MoveCycle pcn_cycle{.independence_count = 2, .pcn_count = 12};
    if (auto* mixture = get_if<TransportMixture>(level.proposal))
      mixture->cycle =
          independence_acceptance_ >= min_independence_acceptance ? independence_cycle : pcn_cycle;
  }

  [[nodiscard]] double get_independence_acceptance() const override {
    return independence_acceptance_;
  }

  [[nodiscard]] bool is_target_simple(const Proposal& proposal) const override {
    constexpr double min_acceptance = 0.5;
    const auto* mixture = get_if<TransportMixture>(proposal);
    return mixture != nullptr && !mixture->is_complex() &&
           independence_acceptance_ > min_acceptance;
  }

  void serialize(auto& archive) { archive("independence_acceptance", independence_acceptance_); }

 private:
  static constexpr int pcn_segment = 1;
  static constexpr int independence_segment = 3;

  /// Replaces the level's proposal, unless the fit fails or is clearly worse.
  void refit(const AdaptedLevel& level, const Window& window, int snapshot_count,
             FitComplexity complexity) const {
    const bool is_full = complexity == FitComplexity::full;
    const TrainValidationSplit samples = level.history.collect_samples(
        snapshot_count, window.periodic_centres, is_full, independence_acceptance_);
    std::optional<TransportMixture> fitted = fit_proposal(samples, complexity);
    if (!fitted) return;

    const auto* current = get_if<TransportMixture>(level.proposal);
    // Each fit starts from scratch, and may reach a worse local optimum than the last.
    if (is_full && current != nullptr && window.periodic_centres.empty()) {
      constexpr double clear_advantage = 0.8;
      const auto compute_misfit = [&](const TransportMixture& mixture) {
        return compute_moments(compute_log_weights(mixture, samples.validation)).variance;
      };
      if (compute_misfit(*current) < clear_advantage * compute_misfit(*fitted)) return;
    }
    replace_proposal(level, window, std::move(*fitted));
  }

  static void refit_to_basins(const AdaptedLevel& level, const Window& window) {
    const TrainValidationSplit samples = level.history.collect_samples(
        choose_snapshot_count(level.storage, window, true) + 2, window.periodic_centres, true, 0.5);
    refit_basins(level.basins, samples.training, window.periodic_centres);
    replace_proposal(level, window, fit_basin_mixture(level.basins, samples));
  }

  static void replace_proposal(const AdaptedLevel& level, const Window& window,
                               TransportMixture fitted) {
    const auto* current = get_if<TransportMixture>(level.proposal);
    const int dimension = level.storage.dimension;
    const bool has_same_structure =
        current != nullptr && fitted.get_component_count() == current->get_component_count() &&
        fitted.is_nonlinear() == current->is_nonlinear();
    fitted.walk_scale = has_same_structure ? carry_over_walk_scale(current->walk_scale, dimension)
                                           : get_optimal_walk_scale(dimension);
    if (current != nullptr) fitted.pcn_step_size = current->pcn_step_size;
    fitted.periodic_centres = window.periodic_centres;
    level.proposal = make_proposal(std::move(fitted));
  }

  double independence_acceptance_ = 0;
};

}  // namespace

template <>
MethodInfo describe_method<kernels::TransportMixtureProposal>() {
  return make_method<TransportMixture, TransportMixtureAdapter>(
      {.name = "auto", .needs_warmup = true, .searches_scale = true});
}

}  // namespace hastings
