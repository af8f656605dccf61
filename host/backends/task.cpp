#include "host/backends/task.hpp"

#include <algorithm>

namespace hastings {

kernels::DrawBufferView DrawBuffer::get_view() {
  if (draws.size() == 0) return {};
  return {.values = draws.values.data(),
          .first_draw_number = static_cast<u64>(draws.steps.front()),
          .stride = selection.stride,
          .first_chain = static_cast<int>(draws.first_chain),
          .chain_count = static_cast<int>(draws.chains),
          .column_count = static_cast<int>(draws.columns)};
}

void Task::allocate_results(const Layout& layout) {
  counts.assign(storage->level_count, {});
  for (DrawBuffer* buffer : {&global_draws, &local_draws}) {
    const auto [selected_chain_count, stride] = buffer->selection;
    Draws& draws = buffer->draws;
    draws.first_chain = first_chain;
    draws.chains =
        std::clamp<u64>(selected_chain_count, first_chain, first_chain + chain_count) - first_chain;
    draws.columns = layout.reported_count + 1;
    draws.steps.clear();
    if (selected_chain_count == 0) continue;
    const u64 last_number = previous_draw_count + steps.count_draws();
    for (u64 number = (previous_draw_count / stride + 1) * stride; number <= last_number;
         number += stride)
      draws.steps.push_back(static_cast<std::int64_t>(number));
    draws.values.resize(draws.size() * draws.chains * draws.columns);
  }
}

ProposalKind Task::get_proposal_kind() const {
  const ProposalKind specialized = proposals.front()->get_specialized_kind();
  const bool serves_all_levels = std::ranges::all_of(proposals, [&](const Proposal& proposal) {
    return proposal->get_specialized_kind() == specialized;
  });
  return serves_all_levels && reference.empty() ? specialized : proposals.front()->get_kind();
}

kernels::TemperatureLadder Task::stage_ladder(const StateView& state, StagingArea& area) const {
  const auto level_count = static_cast<int>(log_likelihood_offsets.size());
  std::vector<kernels::TemperatureLevel> levels(level_count);
  for (int level = 0; level < level_count; ++level) {
    levels[level] = {first_population + level, get_level_state(state, level), betas[level],
                     log_likelihood_offsets[level]};
  }
  return {area.stage_input<kernels::TemperatureLevel>(levels), level_count, state.stride,
          storage->dimension, state.first_chain};
}

double* Task::get_level_state(const StateView& state, int level) const {
  if (state.rows == nullptr) return nullptr;
  return state.rows + static_cast<std::size_t>(level) * storage->get_row_count() * state.stride;
}

}  // namespace hastings
