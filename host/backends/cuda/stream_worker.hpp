// Uploads a batch of chains, runs its steps and downloads it, all on one stream.
#pragma once

#include <algorithm>
#include <hastings/kernels/cuda/slice_operations.hpp>
#include <hastings/kernels/cuda/step_entry.hpp>
#include <numeric>

#include "host/backends/cuda/staging_buffer.hpp"
#include "host/backends/engine.hpp"
#include "host/support/profile_range.hpp"

namespace hastings::gpu {

struct LoadedKernel {
  UniqueHandle<cudaLibrary_t, cudaLibraryUnload> library;
  const void* function = nullptr;
  bool keeps_chain_in_registers = false;
};

/// A contiguous range of a task's chains, on every level.
template <class T>
struct Slice {
  Task* task;
  const kernels::DataView<T>* data_views;
  int first_chain;
  int chain_count;
};

/// Slices that share launches: they run the same kernel and swap replicas at the same steps.
template <class T>
struct LaunchBatch {
  const LoadedKernel* kernel;
  const kernels::VariableBinding* bindings;
  int steps_to_first_swap;  ///< Zero if replicas do not swap.
  std::vector<Slice<T>> slices;
};

template <class T>
class StreamWorker {
 public:
  /// Creates a stream if `stream` is null.
  StreamWorker(const EngineSetup& setup, cudaStream_t stream)
      : setup_(setup), layout_(setup.layout), stream_(stream) {
    if (stream_ != nullptr) return;
    check_status(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream");
    owned_stream_.reset(stream_);
  }

  [[nodiscard]] cudaStream_t get_stream() const { return stream_; }

  /// Enqueues the upload, the launches and the download, and does not wait for them.
  void enqueue_batch(LaunchBatch<T> batch) {
    batch_ = std::move(batch);
    const Extents extents = compute_extents();
    kernels::Launch<T> launch = make_launch(extents);
    T* draws = draws_.reserve<T>(extents.draw_values_per_slice * batch_.slices.size());
    auto* counts = counts_.reserve<AcceptanceCounts>(launch.thread_count);
    check_status(
        cudaMemsetAsync(counts, 0, launch.thread_count * sizeof(AcceptanceCounts), stream_),
        "clearing counts");

    warps_per_population_ = extents.threads_per_population / kernels::warp_size;
    warp_counts_.assign(launch.thread_count / kernels::warp_size, {});
    AcceptanceCounts* warp_counts = nullptr;
    kernels::SliceBatch<T> slices{nullptr, static_cast<int>(batch_.slices.size()),
                                  extents.threads_per_population, layout_.accumulator_count};
    staging_.fill_and_upload(stream_, [&] {
      std::tie(launch.populations, slices.slices) = stage_arguments(extents, draws, counts);
      warp_counts = staging_.stage_in_out(warp_counts_);
    });

    const bool swaps = batch_.steps_to_first_swap > 0;
    for (int offset = 0; offset < extents.max_step_count; offset += launch.window.step_count) {
      int step_count = std::min(extents.steps_per_launch, extents.max_step_count - offset);
      if (swaps) {
        const u64 phase = offset + kernels::swap_period - batch_.steps_to_first_swap;
        step_count = std::min(step_count, kernels::count_steps_to_swap(phase));
      }
      launch.window = {offset, step_count};
      launch_steps(launch);
      if (extents.draw_values_per_slice > 0) {
        const ProfileRange range("reduce");
        kernels::reduce_draws(slices, launch.window, stream_);
        invoke_draws_callback(launch.window, draws);
      }
      if (swaps) {
        const ProfileRange range("swap replicas");
        kernels::swap_slice_replicas(slices, launch.window, setup_.seed, stream_);
      }
    }
    kernels::sum_warp_counts(counts, static_cast<int>(warp_counts_.size()), warp_counts, stream_);
    staging_.enqueue_download(stream_);
  }

  /// Waits for the enqueued batch, if there is one, and writes its results to their tasks.
  void finish_batch() {
    if (batch_.slices.empty()) return;
    staging_.copy_back(stream_);
    auto warp = warp_counts_.begin();
    for (const Slice<T>& slice : batch_.slices) {
      for (AcceptanceCounts& counts : slice.task->counts) {
        counts = std::accumulate(warp, warp + warps_per_population_, counts);
        warp += warps_per_population_;
      }
    }
    batch_.slices.clear();
  }

  /// Drains the stream after an error, so that no enqueued work still uses the batch's memory.
  void discard_batch() {
    // The caller rethrows the original error, which is more informative than this status.
    static_cast<void>(cudaStreamSynchronize(stream_));
    batch_.slices.clear();
  }

 private:
  /// The limit on device memory for draws that are not yet reduced.
  static constexpr std::size_t max_draw_bytes = std::size_t{256} << 20;

  /// The sizes that all slices of a batch share.
  struct Extents {
    int population_count = 0;
    int threads_per_population = 0;
    int max_step_count = 0;
    int steps_per_launch = 0;  ///< The most steps whose draws fit in `max_draw_bytes`.
    std::size_t draw_values_per_slice = 0;
  };

  [[nodiscard]] Extents compute_extents() const {
    Extents extents;
    u64 max_draw_count = 0;
    u64 min_thin = StepRange::max_step_count;
    for (const Slice<T>& slice : batch_.slices) {
      const StepRange& steps = slice.task->steps;
      extents.population_count += slice.task->storage->level_count;
      extents.threads_per_population =
          std::max(extents.threads_per_population, round_up(slice.chain_count, kernels::warp_size));
      extents.max_step_count = std::max(extents.max_step_count, steps.step_count);
      max_draw_count = std::max(max_draw_count, steps.count_draws());
      if (steps.count_draws() > 0) min_thin = std::min(min_thin, steps.thin);
    }
    const std::size_t values_per_draw =
        static_cast<std::size_t>(layout_.accumulator_count + 1) * extents.threads_per_population;
    const u64 draw_capacity =
        std::max<u64>(1, max_draw_bytes / (values_per_draw * sizeof(T) * batch_.slices.size()));
    extents.steps_per_launch =
        max_draw_count <= draw_capacity
            ? extents.max_step_count
            : static_cast<int>(std::min<u64>(draw_capacity * min_thin, extents.max_step_count));
    extents.draw_values_per_slice = std::min(max_draw_count, draw_capacity) * values_per_draw;
    return extents;
  }

  kernels::Launch<T> make_launch(const Extents& extents) {
    kernels::Launch<T> launch;
    launch.threads_per_population = extents.threads_per_population;
    launch.thread_count = 1LL * extents.population_count * extents.threads_per_population;
    launch.seed = setup_.seed;
    launch.layout = layout_.get_binding_table();
    launch.layout.bindings = batch_.bindings;
    if (!batch_.kernel->keeps_chain_in_registers) {
      launch.scratch = scratch_.reserve<T>(
          launch.thread_count *
          kernels::get_scratch_size(layout_.dimension, layout_.parameter_count));
      launch.noise = noise_.reserve<float>(
          launch.thread_count * kernels::workspace_capacity.noise_vector_count * layout_.dimension);
    }
    return launch;
  }

  /// Stages everything that the batch's kernels read and write.
  std::pair<const kernels::PopulationLaunchArgs<T>*, const kernels::SliceArgs<T>*> stage_arguments(
      const Extents& extents, T* draws, AcceptanceCounts* counts) {
    std::vector<kernels::PopulationLaunchArgs<T>> populations;
    std::vector<kernels::SliceArgs<T>> slices;
    std::vector<std::size_t> posterior_indices;
    for (const Slice<T>& slice : batch_.slices) {
      Task& task = *slice.task;
      ChainStorage& storage = *task.storage;
      const StateView state{stage_chain_columns(storage.state, slice), slice.first_chain,
                            round_up(slice.chain_count, kernels::warp_size)};
      for (int level = 0; level < storage.level_count; ++level) {
        populations.push_back(
            {.population = task.stage_population<T>(level, state, slice.data_views, staging_),
             .steps =
                 level == storage.get_posterior_level() ? task.steps : task.steps.without_draws(),
             .first_chain = slice.first_chain,
             .chain_count = slice.chain_count,
             .counts = counts + populations.size() * extents.threads_per_population,
             .draws = draws + slices.size() * extents.draw_values_per_slice});
      }
      posterior_indices.push_back(populations.size() - 1);
      slices.push_back(stage_slice(slice, state));
    }
    const auto* staged = staging_.stage_input<kernels::PopulationLaunchArgs<T>>(populations);
    for (std::size_t i = 0; staged != nullptr && i < slices.size(); ++i)
      slices[i].posterior = staged + posterior_indices[i];
    return {staged, staging_.stage_input<kernels::SliceArgs<T>>(slices)};
  }

  kernels::SliceArgs<T> stage_slice(const Slice<T>& slice, const StateView& state) {
    Task& task = *slice.task;
    kernels::SliceArgs<T> args;
    args.previous_draw_count = task.previous_draw_count;
    args.draw_buffers[0] = stage_draw_buffer(task.global_draws, slice);
    args.draw_buffers[1] = stage_draw_buffer(task.local_draws, slice);
    args.ladder = task.stage_ladder(state, staging_);
    if (!task.accumulates()) return args;
    SummaryAccumulators& accumulators = *task.accumulators;
    args.accumulators = {
        stage_chain_columns(accumulators.moments, slice), state.stride,
        staging_.stage_input<kernels::HistogramBinning>(accumulators.get_binnings()),
        accumulators.bin_count};
    args.histograms = staging_.stage_counters(accumulators.histograms);
    return args;
  }

  /// Stages the slice's columns of `rows`, which have one value per chain, padded to full warps.
  double* stage_chain_columns(std::vector<double>& rows, const Slice<T>& slice) {
    return staging_.stage_columns_in_out(rows, slice.task->storage->get_stride(), slice.first_chain,
                                         round_up(slice.chain_count, kernels::warp_size));
  }

  kernels::DrawBufferView stage_draw_buffer(DrawBuffer& buffer, const Slice<T>& slice) {
    kernels::DrawBufferView view = buffer.get_view();
    const int offset = slice.first_chain - view.first_chain;
    const int chain_count = std::min(slice.chain_count, view.chain_count - offset);
    if (chain_count <= 0) return {};
    const std::size_t column_count = view.column_count;
    view.values =
        staging_.stage_columns_in_out(buffer.draws.values, view.chain_count * column_count,
                                      offset * column_count, chain_count * column_count);
    view.first_chain = slice.first_chain;
    view.chain_count = chain_count;
    return view;
  }

  void launch_steps(kernels::Launch<T> launch) const {
    const ProfileRange range("step");
    const auto block_count = static_cast<unsigned>(
        (launch.thread_count + kernels::threads_per_block - 1) / kernels::threads_per_block);
    void* arguments[] = {&launch};
    check_status(cudaLaunchKernel(batch_.kernel->function, dim3(block_count),
                                  dim3(kernels::threads_per_block), arguments, 0, stream_),
                 "launching the step");
  }

  void invoke_draws_callback(kernels::StepWindow window, const T* draws) const {
    const auto& callback = setup_.options.callbacks.device_draws;
    const Slice<T>& slice = batch_.slices.front();
    const u64 draw_count = window.apply_to(slice.task->steps).count_draws();
    if (!callback || !slice.task->accumulates() || setup_.shared_data == nullptr || draw_count == 0)
      return;
    callback({draws, draw_count, static_cast<std::size_t>(layout_.accumulator_count) + 1,
              static_cast<std::size_t>(slice.first_chain),
              static_cast<std::size_t>(slice.chain_count), stream_});
  }

  const EngineSetup& setup_;
  const Layout& layout_;
  cudaStream_t stream_;
  UniqueHandle<cudaStream_t, cudaStreamDestroy> owned_stream_;
  StagingBuffer staging_;
  DeviceBuffer draws_, counts_, scratch_, noise_;

  LaunchBatch<T> batch_{};  ///< The batch in flight; it has no slices if there is none.
  std::vector<AcceptanceCounts> warp_counts_;
  int warps_per_population_ = 0;
};

}  // namespace hastings::gpu
