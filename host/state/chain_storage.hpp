// The state of a run's chains, in host memory. An engine accesses it for one task at a time.
#pragma once

#include <hastings/kernels/chain_state.hpp>
#include <mdspan>
#include <span>
#include <vector>

#include "host/support/types.hpp"

namespace hastings {

using kernels::max_tile_width;
using kernels::StateRow;

/// The same number of chains on each temperature level. Without tempering there is one level.
struct ChainStorage {
  ChainStorage() = default;
  ChainStorage(int levels, int chains, int coordinates)
      : level_count(levels),
        chain_count(chains),
        dimension(coordinates),
        state(static_cast<std::size_t>(level_count) * get_row_count() * get_stride()) {}

  [[nodiscard]] int get_row_count() const { return kernels::first_coordinate_row + dimension; }
  [[nodiscard]] int get_stride() const { return round_up(chain_count, max_tile_width); }
  /// Returns the level with beta = 1, whose draws are retained.
  [[nodiscard]] int get_posterior_level() const { return level_count - 1; }

  /// Returns one value per chain, which is const if this object is.
  [[nodiscard]] auto get_row(this auto& self, int level, int row) {
    const std::mdspan values(self.state.data(), self.level_count, self.get_row_count(),
                             self.get_stride());
    return std::span(&values[level, row, 0], self.chain_count);
  }
  [[nodiscard]] auto get_coordinate(this auto& self, int level, int coordinate) {
    return self.get_row(level, kernels::first_coordinate_row + coordinate);
  }

  [[nodiscard]] std::vector<double> get_point(int level, int chain) const;
  /// Returns each chain's log density at the inverse temperature `beta`.
  [[nodiscard]] std::vector<double> compute_log_densities(int level, double beta) const;

  /// Sets `row` to `value` on every level.
  void fill_row(StateRow row, double value);
  void copy_chain(int from_level, int from_chain, int to_level, int to_chain);
  /// Returns a storage whose level l and chain c are copies of `levels[l]` and `chains[c]`.
  [[nodiscard]] ChainStorage gather_chains(std::span<const int> levels,
                                           std::span<const int> chains) const;

  void serialize(auto& archive) {
    archive("level_count", level_count);
    archive("chain_count", chain_count);
    archive("dimension", dimension);
    archive("state", state);
  }

  int level_count = 0;
  int chain_count = 0;
  int dimension = 0;
  std::vector<double> state;  ///< Indexed [level][StateRow][chain].
};

}  // namespace hastings
