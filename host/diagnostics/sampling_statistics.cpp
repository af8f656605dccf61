#include "host/diagnostics/sampling_statistics.hpp"

#include <algorithm>
#include <bit>

#include "host/statistics/empirical_distribution.hpp"

namespace hastings {
namespace {

Thinning get_subsample_thinning(const RunContext& context) {
  constexpr int value_budget = 1 << 18;
  const u64 chain_count = context.config.chain_count;
  // With few chains, R-hat comes from the subsample, which therefore keeps every chain.
  const bool has_few_chains = chain_count < min_chains_for_nested_rhat;
  u64 max_draw_count =
      context.config.is_grouped && !has_few_chains
          ? group_subsample_size
          : std::clamp(value_budget / context.model.layout.reported_count, 512, 4096);
  if (has_few_chains)
    max_draw_count = std::max(max_draw_count, chain_count * Thinning::min_draws_per_chain);
  return {max_draw_count, std::min(chain_count, max_draw_count)};
}

}  // namespace

void SamplingStatistics::begin(const RunContext& context, const Draws& pilot) {
  constexpr int default_bin_count = 2048;
  const Layout& layout = context.model.layout;
  accumulators.stride = round_up(context.config.chain_count, max_tile_width);
  accumulators.bin_count = context.config.is_grouped ? group_bin_count : default_bin_count;
  std::vector<kernels::HistogramBinning> binnings(layout.accumulator_count);
  for (int q = 0; q < layout.accumulator_count; ++q) {
    const bool is_reported = q < layout.reported_count;
    std::vector<double> values;
    for (std::size_t i = q; is_reported && i < pilot.values.size(); i += pilot.columns)
      values.push_back(pilot.values[i]);
    binnings[q] = choose_binning(std::move(values),
                                 is_reported && layout.get_quantity_entry(q).variable.is_integer,
                                 accumulators.bin_count);
  }
  accumulators.allocate(binnings);
}

DrawSelection SamplingStatistics::select_draws(const RunContext& context) const {
  const int chain_count = context.config.chain_count;
  if (chain_count < min_chains_for_nested_rhat) return {static_cast<u64>(chain_count), 1};
  return get_subsample_thinning(context).get_selection(draw_count + 1);
}

void SamplingStatistics::add(const RunContext& context, const ChainSet& chains, const Task& task) {
  step_count += task.steps.step_count;
  draw_count += task.steps.count_draws();
  accepted_count += task.counts.back().accepted_count;
  nan_count += task.counts.back().nan_count;
  swap_count +=
      task.steps.get_end() / kernels::swap_period - task.steps.first_step / kernels::swap_period;
  draw_subsample.add(get_subsample_thinning(context), task.global_draws.draws);

  const int chain_count = context.config.chain_count;
  if (chain_count < min_chains_for_nested_rhat) {
    batches.add(task.global_draws.draws, accumulators);
  } else if (draw_count != recent.draw_count && std::has_single_bit(draw_count)) {
    constexpr double max_funnel_weight = 64;
    funnel.observe(chains.collect_samples(chains.storage.get_posterior_level()),
                   chains.proposals.back(),
                   std::min(max_funnel_weight, static_cast<double>(step_count)));
    std::swap(early, recent);
    recent.draw_count = draw_count;
    recent.sums.clear();
    for (int q = 0; q < context.model.layout.reported_count; ++q) {
      for (const int row : {kernels::sum_row, kernels::square_sum_row})
        recent.sums.append_range(accumulators.get_moments(
            q, row, std::min(chain_count, MomentSnapshot::max_chain_count)));
    }
  }
}

}  // namespace hastings
