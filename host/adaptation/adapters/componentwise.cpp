// `--proposal componentwise`: each coordinate has its own scale.
#include <cmath>
#include <format>

#include "host/adaptation/make_method.hpp"

namespace hastings {
namespace {

struct Componentwise {
  using Kernel = kernels::ComponentwiseProposal;

  template <class T>
  Kernel::Parameters<T> stage(StagingArea& area) const {
    return {area.stage_input<T>(scales), area.stage_input<T>(periodic_centres)};
  }

  void serialize(auto& archive) {
    archive("scales", scales);
    archive("periodic_centres", periodic_centres);
  }

  std::vector<double> scales;
  std::vector<double> periodic_centres;
};

/// Every segment of a window but the first is one sweep over the coordinates with no replica swap.
/// The fraction of chains in which a coordinate changes is then that coordinate's acceptance rate.
class ComponentwiseAdapter : public ProposalAdapter {
 public:
  [[nodiscard]] Proposal make_initial_proposal(
      const RunConfig& config, int dimension,
      const std::vector<double>& periodic_centres) const override {
    constexpr double default_scale = 2.4;
    return make_proposal(Componentwise{std::vector(dimension, config.scale.value_or(default_scale)),
                                       periodic_centres});
  }

  void update(const AdaptedLevel& level, const Window& window) override {
    get_if<Componentwise>(level.proposal)->periodic_centres = window.periodic_centres;
  }

  Segment begin_segment(const AdaptedLevel& level, int segment_index, Segment planned) override {
    if (segment_index == 0) return planned;
    return {.step_count = static_cast<u64>(level.storage.dimension), .swaps_replicas = false};
  }

  void observe(const AdaptedLevel& level, int segment_index, double /*acceptance_rate*/) override {
    if (segment_index == 0) return;
    auto& [scales, periodic_centres] = *get_if<Componentwise>(level.proposal);
    for (int i = 0; i < level.storage.dimension; ++i) {
      const auto current = level.storage.get_coordinate(level.index, i);
      const auto previous = level.history.get_latest_coordinate(i);
      int moved_count = 0;
      for (const auto [now, before] : std::views::zip(current, previous)) {
        // Wrapping about a new centre may round a coordinate that did not move.
        constexpr double tolerance = 1e-6;
        moved_count += is_periodic(periodic_centres, i)
                           ? std::abs(std::remainder(now - before, 2 * pi)) > tolerance
                           : now != before;
      }
      scales[i] *=
          compute_scale_factor(static_cast<double>(moved_count) / level.storage.chain_count,
                               get_optimal_walk_acceptance(1));
    }
    limit_periodic_scales(scales, periodic_centres);
    // The next sweep needs only the snapshot that warm-up adds after this call.
    level.history.clear_snapshots();
  }

  [[nodiscard]] u64 get_min_segment_steps(int dimension) const override { return dimension; }

  [[nodiscard]] std::string describe_short_warmup(u64 warmup, int dimension) const override {
    const u64 window_steps = static_cast<u64>(segments_per_window) * dimension;
    if (WarmupSchedule::count_steps_before_cloning(warmup) >= window_steps) return {};
    return std::format(
        "--warmup {} is too short to tune {} coordinates one at a time, so none is tuned; "
        "drop it, or give well over {}",
        warmup, dimension, window_steps + window_steps / 7);
  }
};

}  // namespace

template <>
MethodInfo describe_method<kernels::ComponentwiseProposal>() {
  return make_method<Componentwise, ComponentwiseAdapter>(
      {.name = "componentwise", .accepts_scale = true});
}

}  // namespace hastings
