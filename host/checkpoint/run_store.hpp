// The stored draws of a run on one data set.
#pragma once

#include "host/checkpoint/output_directory.hpp"
#include "host/state/draw_store.hpp"

namespace hastings {

/// Each draw that was selected when it was made has one row in draws.store, with the chains that
/// were selected then. A row's position depends only on its draw number, so any process can write
/// its chains.
class RunStore {
 public:
  RunStore(const RunIdentity& identity, const Thinning& thinning, u64 column_count)
      : directory(identity), thinning_(thinning), column_count_(column_count) {
    if (directory.record.always_drops_chains) thinning_.drops_chains = true;
  }

  /// A resumed run keeps the thinning with which it began, which may differ from the requested one.
  [[nodiscard]] const Thinning& get_thinning() const { return thinning_; }

  /// Drops whatever a resumed run wrote after each chain's first `draw_count` draws.
  void truncate_draws(u64 draw_count) { directory.truncate_draws(get_position(draw_count + 1)); }

  /// `block.steps` contains draw numbers.
  void add_draws(const Draws& block);

  /// Writes the result files after `draw_count` draws per chain, and returns how many draws they
  /// hold. Unless the thinning drops chains, the files may concatenate them. Earlier results are
  /// replaced only if the run has draws and was not interrupted.
  [[nodiscard]] u64 publish(const Result& result, u64 draw_count);

  OutputDirectory directory;

 private:
  [[nodiscard]] u64 get_position(u64 draw_number) const {
    return thinning_.count_selected_before(draw_number) * column_count_;
  }

  Thinning thinning_;
  u64 column_count_;
};

}  // namespace hastings
