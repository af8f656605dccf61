#include "host/state/group_draw_shape.hpp"

#include <bit>
#include <hastings/error.hpp>

namespace hastings {

GroupDrawShape::GroupDrawShape(const RunConfig& config, const Layout& layout)
    : column_count(layout.reported_count + 1), is_default(config.has_default_draw_limit) {
  if (config.max_stored_draws == 0) return;
  if (config.max_stored_draws == keep_all && !config.steps) {
    throw InputError(
        "with --by, groups differ in length, so --keep all needs --steps; or give --keep a number");
  }
  const u64 min_draws_per_chain =
      is_default ? 1 : std::min(config.group_draw_count, min_group_draws);
  chain_count =
      std::clamp<u64>(config.max_stored_draws / min_draws_per_chain, 1, config.chain_count);
  // A power of two divides the default limit, of which 96 chains would leave a quarter unused.
  if (is_default && chain_count > min_group_draws) chain_count = std::bit_floor(chain_count);
  draws_per_chain = std::min(config.group_draw_count, config.max_stored_draws / chain_count);
}

Draws GroupDrawShape::select_last(Draws draws) const {
  const std::size_t surplus = draws.size() - std::min<std::size_t>(draws_per_chain, draws.size());
  draws.steps.erase(draws.steps.begin(), draws.steps.begin() + surplus);
  draws.values.erase(draws.values.begin(),
                     draws.values.begin() + surplus * chain_count * column_count);
  return draws;
}

}  // namespace hastings
