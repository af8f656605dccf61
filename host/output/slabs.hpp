// Iterates over a partition of the stored draws in bounded memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "host/output/stored_draws.hpp"

namespace hastings::output {

/// A rectangular block of the stored draws: a hyperslab, in netCDF terms.
struct Slab {
  Range groups;
  Range chains;
  Range draws;
  std::size_t column_count = 0;
  std::span<const double> values;  ///< Indexed [group][draw][chain][column].

  /// Calls `visit(group, chain, draw, row)` by group, then chain, then draw, with indices
  /// relative to the run, not to the slab.
  template <class Visit>
  void for_each_row(Visit visit) const {
    for (std::size_t group = 0; group < groups.count; ++group) {
      for (std::size_t chain = 0; chain < chains.count; ++chain) {
        for (std::size_t draw = 0; draw < draws.count; ++draw) {
          const std::size_t row = (group * draws.count + draw) * chains.count + chain;
          visit(groups.first + group, chains.first + chain, draws.first + draw,
                values.subspan(row * column_count, column_count));
        }
      }
    }
  }
};

inline constexpr std::size_t values_per_slab = std::size_t{1} << 19;

/// How a group that exceeds `values_per_slab` is split.
enum class SlabShape : std::uint8_t {
  sequential,  ///< Complete chains, or a part of one chain, for append-only files.
  tiles  ///< Parts of several chains, which need fewer reads because their draws are contiguous.
};

void for_each_slab(const StoredDraws& stored, const FilePartition& partition, SlabShape shape,
                   const std::function<void(const Slab&)>& visit);

}  // namespace hastings::output
