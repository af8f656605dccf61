// The unit of work that an engine runs.
#pragma once

#include <hastings/kernels/reductions/draw_buffer_view.hpp>
#include <hastings/kernels/step_range.hpp>
#include <hastings/kernels/temperature_ladder.hpp>

#include "host/model/bound_data.hpp"
#include "host/state/chain_storage.hpp"
#include "host/state/draw_store.hpp"
#include "host/state/proposal.hpp"
#include "host/state/summary_accumulators.hpp"

namespace hastings {

using kernels::AcceptanceCounts;
using kernels::StepRange;

template <class T>
inline constexpr Precision precision_of =
    std::is_same_v<T, float> ? Precision::f32 : Precision::f64;

/// Retained draws that the engine copies to the host.
struct DrawBuffer {
  [[nodiscard]] kernels::DrawBufferView get_view();

  DrawSelection selection;
  Draws draws;  ///< Filled by the engine. `draws.steps` contains draw numbers.
};

/// The location of the rows of a `ChainStorage` in an engine's memory, from `first_chain` on.
struct StateView {
  double* rows;  ///< Null while an engine is only measuring its staging buffer.
  int first_chain;
  int stride;
};

/// A range of steps for the chains of one posterior.
struct Task {
  /// Sizes `counts` and the draw buffers. An engine calls it before running the task.
  void allocate_results(const Layout& layout);

  /// Returns the fastest kernel that runs the proposals of all levels.
  [[nodiscard]] ProposalKind get_proposal_kind() const;

  /// Returns true if the task has draws to add to `accumulators`.
  [[nodiscard]] bool accumulates() const {
    return accumulators != nullptr && steps.count_draws() > 0;
  }

  /// Describes `level` for a kernel, and copies its proposal's parameters to `area`.
  template <class T>
  kernels::Population<T> stage_population(int level, const StateView& state,
                                          const kernels::DataView<T>* data_views,
                                          StagingArea& area) const {
    return {.index = first_population + level,
            .first_chain = state.first_chain,
            .stride = state.stride,
            .state = get_level_state(state, level),
            .data_views = data_views,
            .beta = static_cast<T>(betas[level]),
            .reference = {area.stage_input<T>(reference)},
            .proposal_parameters = proposals[level]->stage(precision_of<T>, area)};
  }

  /// Describes the levels for replica swaps. The ladder is empty if the task has no swaps.
  kernels::TemperatureLadder stage_ladder(const StateView& state, StagingArea& area) const;

  [[nodiscard]] double* get_level_state(const StateView& state, int level) const;

  ChainStorage* storage = nullptr;
  const BoundData* data = nullptr;
  // One element per level:
  std::span<const Proposal> proposals;  ///< All have the same `get_kind()`.
  std::span<const double> betas;
  std::span<const double> log_likelihood_offsets;  ///< Empty if replicas do not swap.

  std::span<const double> reference;  ///< See `ChainSet::reference`.

  u32 first_population = 0;
  StepRange steps;
  u64 previous_draw_count = 0;  ///< Draws that each chain retained before `steps`.
  SummaryAccumulators* accumulators = nullptr;
  /// Whether the caller will read the chains of other processes after this task.
  bool needs_all_chains = true;

  // The chains that this process advances:
  int first_chain = 0;
  int chain_count = 0;

  DrawBuffer global_draws;               ///< Every process receives these draws for all chains.
  DrawBuffer local_draws;                ///< Each process receives these draws for its own chains.
  std::vector<AcceptanceCounts> counts;  ///< One per level.
};

}  // namespace hastings
