// The interface of the step on SIMD lanes, which the library holds once for each instruction set.
#pragma once

#include <hastings/kernels/cpu/host_code.hpp>
#include <hastings/kernels/proposals/transport_mixture_parameters.hpp>
#include <hastings/kernels/reductions/accumulators.hpp>
#include <hastings/kernels/reductions/draw_buffer_view.hpp>
#include <hastings/kernels/step_range.hpp>
#include <hastings/kernels/temperature_ladder.hpp>

namespace hastings::kernels {

inline constexpr int max_buffered_draws = 32;

/// Memory that belongs to the calling thread. Each row has one element per lane, and is aligned to
/// a cache line.
template <class T>
struct TileBuffers {
  T* vectors;         ///< `workspace_capacity.vector_count` x dimension rows.
  float* noise;       ///< `workspace_capacity.noise_vector_count` x dimension rows.
  T* draws;           ///< For each buffered draw, one row per quantity and one for the log density.
  int draw_capacity;  ///< At most `max_buffered_draws`.
  double* moments;    ///< `moment_row_count` rows per quantity.
  u32* histograms;    ///< Indexed [quantity][bin].
  AcceptanceCounts* counts;  ///< One per level.
};

/// The steps of one tile of chains, on every temperature level.
template <class T>
struct TileJob {
  const Population<T>* populations;  ///< One per level. Only the last level's draws are recorded.
  int level_count;
  TemperatureLadder ladder;
  ProposalKind proposal_kind;
  u64 seed;
  int first_chain;
  StepRange steps;
  u64 previous_draw_count;  ///< Draws that each chain retained before `steps`.
  TileFunctions<T> model;
  Tile<T> tile;
  AccumulatorView accumulators;
  DrawBufferView draw_buffers[2];
  TileBuffers<T> buffers;
};

struct CpuKernels {
  int f32_lane_count;
  void (*run_f32)(const TileJob<float>&);
  void (*run_f64)(const TileJob<double>&);
  /// Maps `count` points `x` to latent points `z`, and writes the log of the transport mixture's
  /// density at each, without the linear map's determinant. With no components, it writes only the
  /// nonlinear map's term. Arrays are indexed [coordinate][point], and `count` is a multiple of
  /// `max_tile_width`. `vectors` and `noise` are as in `TileBuffers`.
  void (*evaluate_transport_mixture)(const TransportMixtureParameters<double>&, int dimension,
                                     int count, const double* x, float* z, double* log_density,
                                     double* vectors, float* noise);
};

}  // namespace hastings::kernels
