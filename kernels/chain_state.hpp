// The layout of chain state in memory, and the description of one population that a kernel
// receives.
#pragma once

#include <hastings/kernels/reference_density.hpp>

namespace hastings::kernels {

/// The rows of a population's state, each with one double per chain. Checkpoints store the rows in
/// this order.
enum StateRow : int {
  prior_row,
  likelihood_row,
  /// Per-chain proposal state: log q(x) for the transport mixture, the step scale for a random
  /// walk. NaN marks it invalid, and run_steps() recomputes it.
  proposal_state_row,
  holding_time_row,  ///< Steps since the chain last accepted a global move.
  max_holding_time_row,
  // Rows used by parallel tempering:
  replica_direction_row,      ///< +1 if the replica last visited the prior, -1 the posterior, 0
                              ///< neither.
  swap_count_row,             ///< Accepted swaps with the next level.
  round_trip_count_row,       ///< Round trips that ended on this level.
  importance_weight_sum_row,  ///< Stepping-stone weights towards the next level.
  first_coordinate_row
};

/// Rows are padded to a multiple of this many chains, the widest SIMD tile.
inline constexpr int max_tile_width = 64;

/// A proposal kernel, as its index in `ProposalKernels` (proposals/registry.hpp).
enum class ProposalKind : int {};

/// Chains that share data, a temperature and a proposal. It is trivially copyable, and its pointers
/// refer to the memory of the device that runs the kernel.
template <class T>
struct Population {
  u32 index = 0;  ///< The index among all populations of the run, which selects a random stream.
  int first_chain = 0;  ///< The index of the chain in column 0 of `state`.
  int stride = 0;       ///< The distance between rows of `state`.
  double* state = nullptr;
  const DataView<T>* data_views = nullptr;
  T beta = 1;
  ReferenceDensity<T> reference{};
  const void* proposal_parameters =
      nullptr;  ///< Points to the launched proposal's `Parameters<T>`.
};

/// One chain, or one tile of chains, while a kernel advances it.
template <class Real, class Vector>
struct Chain {
  Vector x;
  Density<Real> density;
};

struct AcceptanceCounts {
  HASTINGS_INLINE AcceptanceCounts operator+(const AcceptanceCounts& other) const {
    return {accepted_count + other.accepted_count, nan_count + other.nan_count};
  }

  u64 accepted_count = 0;
  u64 nan_count = 0;  ///< Proposals rejected because their log density was NaN.
};

}  // namespace hastings::kernels
