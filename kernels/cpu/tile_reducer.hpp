// Reduces a tile's retained draws on the CPU, while they are still in cache. Like the step, it is
// compiled once for each instruction set.
#pragma once

#include <hastings/kernels/cpu/cpu_kernels.hpp>
#include <hastings/math/lanes.hpp>

namespace hastings::kernels::HASTINGS_ISA {

/// Buffers several draws, and then reduces one quantity at a time, so that its histogram stays in
/// the L1 cache. Repeats of one point are run-length encoded, and update the histogram once.
template <class T>
class TileReducer {
  using Real = math::Lanes<T>;
  static constexpr int lanes = Real::lanes;
  /// The number of chains whose bin indices fill one register.
  static constexpr int chains_per_register = math::RegisterOf<u32>::size;
  static constexpr int runs_per_batch = 8;

 public:
  explicit TileReducer(const TileJob<T>& job)
      : job_(job),
        quantity_count_(job.tile.layout.accumulator_count),
        draw_number_(job.previous_draw_count) {
    copy_moments([](double& local, const double& shared) { local = shared; });
  }

  HASTINGS_INLINE void record_draw(T* x, const Real& log_density) {
    log_density.store(get_buffered_draw(buffered_count_) + quantity_count_ * lanes);
    record_quantities(x);
  }

  void finish() {
    if (buffered_count_ > 0) reduce_buffered_draws();
    copy_moments([](const double& local, double& shared) { shared = local; });
  }

 private:
  /// Consecutive buffered draws of one chain at one point.
  struct RunLength {
    u32 first;  ///< The first draw, as an index into [draw][lane].
    u32 length;
  };

  [[nodiscard]] HASTINGS_INLINE T* get_buffered_draw(int index) const {
    return job_.buffers.draws + index * (quantity_count_ + 1) * lanes;
  }

  __attribute__((noinline)) void record_quantities(T* x) {
    ++draw_number_;
    const bool is_selected = job_.draw_buffers[0].is_selected(draw_number_, job_.first_chain) ||
                             job_.draw_buffers[1].is_selected(draw_number_, job_.first_chain);
    const bool is_summarised = job_.accumulators.moments != nullptr;
    if (!is_selected && !is_summarised) return;
    T* values = get_buffered_draw(buffered_count_);
    job_.model.compute_quantities(job_.tile, x, values);
    for (int lane = 0; is_selected && lane < job_.tile.active_lane_count; ++lane) {
      for (const DrawBufferView& buffer : job_.draw_buffers) {
        buffer.store_draw(draw_number_, job_.first_chain + lane, quantity_count_,
                          [&](int q) { return values[q * lanes + lane]; });
      }
    }
    if (!is_summarised) return;
    if (buffered_count_ > 0) mark_moves(get_buffered_draw(buffered_count_ - 1), values);
    if (++buffered_count_ == job_.buffers.draw_capacity) reduce_buffered_draws();
  }

  HASTINGS_INLINE void mark_moves(const T* previous, const T* current) {
    auto is_repeat = Real::load(previous) == Real::load(current);
    for (int q = 1; q < quantity_count_; ++q)
      is_repeat = is_repeat && Real::load(previous + q * lanes) == Real::load(current + q * lanes);
    T has_moved[lanes];
    select(is_repeat, 0, 1).store(has_moved);
    const u32 bit = 1U << buffered_count_;
#pragma omp simd
    for (int lane = 0; lane < lanes; ++lane) move_masks_[lane] |= has_moved[lane] != 0 ? bit : 0;
  }

  void reduce_buffered_draws() {
    RunLength runs[max_buffered_draws * lanes];
    const RunLength* const runs_end = encode_runs(runs);
    const AccumulatorView& accumulators = job_.accumulators;
    for (int q = 0; q < quantity_count_; ++q) {
      alignas(64) u32 bins[max_buffered_draws * lanes];
      for (int first = 0; first < job_.tile.active_lane_count; first += chains_per_register) {
        add_moments_and_bin(get_buffered_draw(0) + q * lanes + first, accumulators.binnings[q],
                            accumulators.bin_count,
                            job_.buffers.moments + q * moment_row_count * lanes + first,
                            bins + first);
      }
      add_to_histogram(runs, runs_end, bins, job_.buffers.histograms + q * accumulators.bin_count);
    }
    buffered_count_ = 0;
  }

  /// Returns the end of the list, which is padded with empty runs to a multiple of
  /// `runs_per_batch`.
  HASTINGS_INLINE RunLength* encode_runs(RunLength* const runs) {
    RunLength* run = runs;
    for (int lane = 0; lane < job_.tile.active_lane_count; ++lane) {
      u32 first = 0;
      for (u64 ends = move_masks_[lane] | u64{1} << buffered_count_; ends != 0; ends &= ends - 1) {
        const u32 end = __builtin_ctzll(ends);
        *run++ = {first * lanes + lane, end - first};
        first = end;
      }
      move_masks_[lane] = 0;
    }
    while ((run - runs) % runs_per_batch != 0) *run++ = {0, 0};
    return run;
  }

  /// Loads a batch's bin indices first; otherwise each load would wait for the previous store.
  static HASTINGS_INLINE void add_to_histogram(const RunLength* runs, const RunLength* end,
                                               const u32* bins, u32* histogram) {
    for (; runs != end; runs += runs_per_batch) {
      u32* counters[runs_per_batch];
#pragma GCC unroll 8
      for (int i = 0; i < runs_per_batch; ++i) counters[i] = histogram + bins[runs[i].first];
#pragma GCC unroll 8
      for (int i = 0; i < runs_per_batch; ++i) *counters[i] += runs[i].length;
    }
  }

  /// Adds the buffered `values` of `chains_per_register` chains to `moments`, and writes `bins`.
  HASTINGS_INLINE void add_moments_and_bin(const T* __restrict values,
                                           const HistogramBinning binning, int bin_count,
                                           double* __restrict moments, u32* __restrict bins) const {
    const int pitch = (quantity_count_ + 1) * lanes;
    for (int remaining = buffered_count_; remaining > 0;
         --remaining, values += pitch, bins += lanes) {
#pragma omp simd
      for (int lane = 0; lane < chains_per_register; ++lane) {
        const double deviation = values[lane] - binning.centre;
        add_moments(deviation, moments[sum_row * lanes + lane],
                    moments[square_sum_row * lanes + lane],
                    moments[above_centre_count_row * lanes + lane]);
        bins[lane] = binning.get_bin_index(deviation, bin_count);
      }
    }
  }

  /// The tile works on a copy, because the shared rows are a power of two apart and would compete
  /// for a few cache sets.
  template <class Copy>
  void copy_moments(Copy copy) {
    const AccumulatorView& accumulators = job_.accumulators;
    if (accumulators.moments == nullptr) return;
    double* shared = accumulators.moments + job_.first_chain;
    for (int row = 0; row < quantity_count_ * moment_row_count; ++row) {
      for (int lane = 0; lane < job_.tile.active_lane_count; ++lane)
        copy(job_.buffers.moments[row * lanes + lane], shared[row * accumulators.stride + lane]);
    }
  }

  const TileJob<T>& job_;
  int quantity_count_;
  u64 draw_number_;
  int buffered_count_ = 0;
  alignas(64) u32 move_masks_[lanes] = {};  ///< Bit i is set if buffered draw i differs from i - 1.
  static_assert(max_buffered_draws <= 32);
};

}  // namespace hastings::kernels::HASTINGS_ISA
