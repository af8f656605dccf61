// The GPU's work between launches of the step. None of it depends on the model, so it is compiled
// once, on Thrust. All pointers are to device memory, and all work is enqueued on `stream`.
#pragma once

#include <hastings/kernels/cuda/launch.hpp>
#include <hastings/kernels/reductions/accumulators.hpp>
#include <hastings/kernels/reductions/draw_buffer_view.hpp>
#include <hastings/kernels/temperature_ladder.hpp>

struct CUstream_st;

namespace hastings::kernels {

/// The arguments of the reductions and replica swaps of one slice of a task's chains.
template <class T>
struct SliceArgs {
  const PopulationLaunchArgs<T>* posterior = nullptr;  ///< The level with beta = 1.
  u64 previous_draw_count = 0;
  DrawBufferView draw_buffers[2];
  AccumulatorView accumulators;
  u64* histograms = nullptr;  ///< Indexed [quantity][bin].
  TemperatureLadder ladder;
};

/// The slices of one launch.
template <class T>
struct SliceBatch {
  const SliceArgs<T>* slices;
  int slice_count;
  int threads_per_slice;
  int quantity_count;
};

/// Adds the draws of `window` to the moments and histograms, and copies the selected ones.
template <class T>
void reduce_draws(const SliceBatch<T>& batch, StepWindow window, CUstream_st* stream);

/// Swaps the replicas of each slice for which `window` ends at a swap.
template <class T>
void swap_slice_replicas(const SliceBatch<T>& batch, StepWindow window, u64 seed,
                         CUstream_st* stream);

/// Writes the sum of each warp's `counts` to `sums`.
void sum_warp_counts(const AcceptanceCounts* counts, int warp_count, AcceptanceCounts* sums,
                     CUstream_st* stream);

/// Writes the first random word of step `step_index` for each of the first `chain_count` chains.
void generate_first_words(u64 seed, u64 step_index, int chain_count, u32* words,
                          CUstream_st* stream);

}  // namespace hastings::kernels
