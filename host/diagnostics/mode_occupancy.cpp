#include "host/diagnostics/mode_occupancy.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>

#include "host/adaptation/modes/basin_set.hpp"

namespace hastings {

void ModeOccupancy::begin(const RunContext& context, std::vector<Basin> basins) {
  mode_indices_ = group_into_modes(basins, context.model);
  const int mode_count = basins.empty() ? 1 : std::ranges::max(mode_indices_) + 1;
  if (mode_count == 1) return;
  basins_ = std::move(basins);
  weights_.resize(mode_count);
  sums_.resize(mode_count * context.model.layout.reported_count);
}

/// Each doubling of the run has a fixed number of observations, so their cost is logarithmic.
u64 ModeOccupancy::get_next_observation(u64 draw_count, int chain_count) const {
  if (basins_.empty()) return std::numeric_limits<u64>::max();
  constexpr int states_per_doubling = 16384;
  const u64 observations_per_doubling = std::max(8, states_per_doubling / chain_count);
  const u64 stride = std::bit_floor(std::max<u64>(1, draw_count / observations_per_doubling));
  return (draw_count / stride + 1) * stride;
}

void ModeOccupancy::observe(const RunContext& context, const ChainSet& chains, u64 draw_count) {
  if (draw_count != get_next_observation(last_observation_, chains.storage.chain_count)) return;
  const auto represented_count = static_cast<double>(draw_count - last_observation_);
  last_observation_ = draw_count;

  const int level = chains.storage.get_posterior_level();
  std::vector<std::vector<int>> members(weights_.size());
  for (const auto [chain, basin] :
       std::views::enumerate(assign_to_basins(basins_, chains.collect_samples(level))))
    members[mode_indices_[basin]].push_back(static_cast<int>(chain));

  // Evaluating the quantities on the host is slow, so the means use only some of the chains.
  constexpr std::size_t max_evaluated_count = 32;
  const int quantity_count = context.model.layout.reported_count;
  for (const auto [mode, mode_chains] : std::views::enumerate(members)) {
    const double weight = represented_count * mode_chains.size();
    const std::size_t evaluated_count = std::min(mode_chains.size(), max_evaluated_count);
    weights_[mode] += weight;
    for (std::size_t k = 0; k < evaluated_count; ++k) {
      const int chain = mode_chains[(draw_count * evaluated_count + k) % mode_chains.size()];
      const InspectedPoint point =
          context.model.inspect_point(chains.storage.get_point(level, chain));
      for (int q = 0; q < quantity_count; ++q)
        sums_[mode * quantity_count + q] += weight / evaluated_count * point.quantities[q];
    }
  }
}

std::vector<Mode> ModeOccupancy::summarise(const std::vector<Summary>& summaries) const {
  std::vector<Mode> modes;
  const double total = std::reduce(weights_.begin(), weights_.end());
  for (const auto [index, weight] : std::views::enumerate(weights_)) {
    if (weight == 0) continue;
    Mode& mode = modes.emplace_back(weight / total);
    for (const double sum : std::span(sums_).subspan(index * summaries.size(), summaries.size()))
      mode.mean.push_back(sum / weight);
  }
  if (modes.size() < 2)
    return {{1, {std::from_range, summaries | std::views::transform(&Summary::mean)}}};
  std::ranges::stable_sort(modes, std::greater(), &Mode::weight);
  return modes;
}

}  // namespace hastings
