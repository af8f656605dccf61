// The interface through which writers read stored draws, which may not fit in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/support/types.hpp"

namespace hastings {

/// A draw's source columns are the index of the chain that made it, and its step.
inline constexpr std::size_t source_column_count = 2;

struct StoredDraws {
  std::vector<std::string> group_labels;  ///< Empty without `--by`.
  std::size_t chain_count = 0;
  std::size_t draws_per_chain = 0;
  std::size_t column_count = 0;  ///< The quantities, the log density and any source columns.
  /// Draw i of a source chain was taken at step (i + 1) * steps_per_draw. Zero with `--by`, where
  /// it varies by group.
  std::uint64_t steps_per_draw = 0;

  /// Fills `values`, indexed [draw][chain][column]. `group` is 0 when there are no groups.
  std::function<void(std::size_t group, Range chains, Range draws, std::span<double> values)> read;

  /// Set if each chain is a concatenation of the run's chains, which are its source chains.
  std::optional<std::size_t> draws_per_source_chain{};
  bool has_source_columns = false;  ///< Set only with `--by`.
};

/// The groups and chains that one process writes to a file that all write in rank order.
struct FilePartition {
  Range groups{0, 1};
  Range chains;
  bool creates_file = true;  ///< If false, an earlier partition has created the file.
};

}  // namespace hastings
