// Selects and stores a bounded number of draws from a run whose length is not known in advance.
#pragma once

#include <algorithm>
#include <hastings/result.hpp>

#include "host/support/types.hpp"

namespace hastings {

/// The first `chain_count` chains, at each retained draw whose number (from 1) is a multiple of
/// `stride`.
struct DrawSelection {
  /// Returns how many of the chains in `block` are selected.
  [[nodiscard]] u64 count_chains_in(const Draws& block) const {
    return std::clamp<u64>(chain_count, block.first_chain, block.first_chain + block.chains) -
           block.first_chain;
  }

  u64 chain_count = 0;
  u64 stride = 1;
};

/// As a run grows, chains are dropped until each remaining one can have `min_draws_per_chain`
/// draws, and then the stride doubles. Without `drops_chains`, only the stride changes. Each
/// selection is a subset of every earlier one, so the stored draws depend only on the run's final
/// length.
struct Thinning {
  static constexpr u64 min_draws_per_chain = 128;

  /// Returns the selection for a run in which each chain has retained `draw_count` draws.
  [[nodiscard]] DrawSelection get_selection(u64 draw_count) const;

  /// Counts, over all chains, the draws before `draw_number` that were selected when they were
  /// made.
  [[nodiscard]] u64 count_selected_before(u64 draw_number) const;

  u64 max_draw_count = 0;  ///< The limit over all chains.
  u64 chain_count = 0;
  bool drops_chains = true;
};

/// Thinned draws in memory.
class DrawStore {
 public:
  /// `block.steps` contains draw numbers, which must follow those already added.
  void add(const Thinning& thinning, const Draws& block);

  /// Returns the stored draws, with each draw number multiplied by `thin` to give a step.
  [[nodiscard]] Draws get_draws(u64 thin) const;

  void serialize(auto& archive) {
    archive("first_chain", first_chain_);
    archive("column_count", column_count_);
    archive("draw_numbers", draw_numbers_);
    archive("rows", rows_);
  }

 private:
  u64 first_chain_ = 0;
  u64 column_count_ = 0;
  std::vector<std::int64_t> draw_numbers_;
  std::vector<std::vector<double>> rows_;  ///< One per draw number, indexed [chain][column].
};

}  // namespace hastings
