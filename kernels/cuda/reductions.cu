// The Thrust reductions of retained draws and acceptance counts.
#include <thrust/reduce.h>
#include <thrust/tabulate.h>

#include <hastings/kernels/cuda/slice_operations.hpp>
#include <hastings/kernels/cuda/thrust_stream.hpp>

namespace hastings::kernels {

/// One thread reduces one quantity of one chain. Row `quantity_count` fills the draw buffers.
template <class T>
struct ReduceDraws {
  HASTINGS_INLINE void operator()(long long index) const {
    const int local_index = static_cast<int>(index % batch.threads_per_slice);
    const long long slice_row = index / batch.threads_per_slice;
    const int row = static_cast<int>(slice_row % (batch.quantity_count + 1));
    const SliceArgs<T>& slice = batch.slices[slice_row / (batch.quantity_count + 1)];
    if (local_index >= slice.posterior->chain_count) return;
    if (row == batch.quantity_count) {
      copy_selected_draws(slice, local_index);
    } else if (slice.accumulators.moments != nullptr) {
      accumulate_quantity(slice, row, local_index);
    }
  }

  [[nodiscard]] HASTINGS_INLINE T get_value(const PopulationLaunchArgs<T>& args, u64 draw, int row,
                                            int local_index) const {
    return args.draws[(draw * (batch.quantity_count + 1) + row) * args.chain_count + local_index];
  }

  HASTINGS_INLINE void copy_selected_draws(const SliceArgs<T>& slice, int local_index) const {
    const PopulationLaunchArgs<T>& args = *slice.posterior;
    const int chain = args.first_chain + local_index;
    const u64 draw_count = window.apply_to(args.steps).count_draws();
    const u64 first_number = slice.previous_draw_count +
                             StepWindow{0, window.offset}.apply_to(args.steps).count_draws() + 1;
    for (const DrawBufferView& buffer : slice.draw_buffers) {
      if (chain >= buffer.first_chain + buffer.chain_count) continue;
      for (u64 draw = 0; draw < draw_count; ++draw) {
        buffer.store_draw(first_number + draw, chain, batch.quantity_count,
                          [&](int row) { return get_value(args, draw, row, local_index); });
      }
    }
  }

  HASTINGS_INLINE void accumulate_quantity(const SliceArgs<T>& slice, int quantity,
                                           int local_index) const {
    const PopulationLaunchArgs<T> args = *slice.posterior;
    const AccumulatorView accumulators = slice.accumulators;
    const u64 draw_count = window.apply_to(args.steps).count_draws();
    double* moments =
        accumulators.moments + quantity * moment_row_count * accumulators.stride + local_index;
    double sums[moment_row_count];
    for (int m = 0; m < moment_row_count; ++m) sums[m] = moments[m * accumulators.stride];
    const HistogramBinning binning = accumulators.binnings[quantity];
    // Consecutive draws in one bin take one atomic addition.
    u64* histogram = slice.histograms + quantity * accumulators.bin_count;
    int bin = 0;
    u64 run_length = 0;
    for (u64 draw = 0; draw < draw_count; ++draw, ++run_length) {
      const double deviation = get_value(args, draw, quantity, local_index) - binning.centre;
      add_moments(deviation, sums[sum_row], sums[square_sum_row], sums[above_centre_count_row]);
      const int next_bin = binning.get_bin_index(deviation, accumulators.bin_count);
      if (next_bin != bin && run_length > 0) {
        add_atomically(histogram + bin, run_length);
        run_length = 0;
      }
      bin = next_bin;
    }
    if (run_length > 0) add_atomically(histogram + bin, run_length);
    for (int m = 0; m < moment_row_count; ++m) moments[m * accumulators.stride] = sums[m];
  }

  static HASTINGS_INLINE void add_atomically(u64* counter, u64 count) {
#ifdef __CUDA_ARCH__
    atomicAdd(counter, count);
#else
    *counter += count;
#endif
  }

  SliceBatch<T> batch;
  StepWindow window;
};

struct SumWarpCounts {
  HASTINGS_INLINE AcceptanceCounts operator()(long long warp) const {
    const AcceptanceCounts* first = counts + warp * warp_size;
    return thrust::reduce(thrust::seq, first, first + warp_size, AcceptanceCounts{});
  }

  const AcceptanceCounts* counts;
};

template <class T>
void reduce_draws(const SliceBatch<T>& batch, StepWindow window, CUstream_st* stream) {
  for_each_index(stream,
                 1LL * batch.slice_count * (batch.quantity_count + 1) * batch.threads_per_slice,
                 ReduceDraws<T>{batch, window});
}

template void reduce_draws(const SliceBatch<float>&, StepWindow, CUstream_st*);
template void reduce_draws(const SliceBatch<double>&, StepWindow, CUstream_st*);

// A Thrust reduction over the full range would synchronize the stream, and stall the next upload.
void sum_warp_counts(const AcceptanceCounts* counts, int warp_count, AcceptanceCounts* sums,
                     CUstream_st* stream) {
  enqueue_on_stream(stream, [&](auto policy) {
    thrust::tabulate(policy, sums, sums + warp_count, SumWarpCounts{counts});
  });
}

}  // namespace hastings::kernels
