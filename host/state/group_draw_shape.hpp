// Under `--by`, every group stores draws of the same shape, so that they form one array.
#pragma once

#include "host/state/draw_store.hpp"
#include "host/state/run_config.hpp"

namespace hastings {

struct GroupDrawShape {
  /// Throws InputError if the options allow no fixed shape.
  GroupDrawShape(const RunConfig& config, const Layout& layout);

  [[nodiscard]] u64 get_draws_per_group() const { return chain_count * draws_per_chain; }

  /// Returns a thinning that keeps at least `draws_per_chain` draws, whatever the group's length.
  [[nodiscard]] Thinning get_thinning() const {
    return {2 * get_draws_per_group(), chain_count, false};
  }

  /// Returns the last `draws_per_chain` of `draws`.
  [[nodiscard]] Draws select_last(Draws draws) const;

  u64 chain_count = 0;
  u64 draws_per_chain = 0;
  u64 column_count = 0;
  bool is_default = false;  ///< See `RunConfig::has_default_draw_limit`.
};

}  // namespace hastings
