// The CUDA back end. A round's chains are split into batches that alternate between two streams, so
// that one batch is packed and copied while the previous one runs.
#include <algorithm>
#include <deque>
#include <format>
#include <hastings/communicator.hpp>
#include <limits>
#include <map>
#include <unordered_map>

#include "host/backends/cuda/stream_worker.hpp"
#include "host/support/parallel.hpp"
#include "host/support/profile_range.hpp"

namespace hastings {
namespace gpu {
namespace {

LoadedKernel load_kernel(const DeviceKernel& compiled) {
  if (compiled.function != nullptr) return {nullptr, compiled.function, compiled.in_registers};
  cudaLibrary_t library = nullptr;
  check_status(cudaLibraryLoadFromFile(&library, compiled.cubin.c_str(), nullptr, nullptr, 0,
                                       nullptr, nullptr, 0),
               "loading the model's kernel");
  LoadedKernel loaded{UniqueHandle<cudaLibrary_t, cudaLibraryUnload>(library), nullptr,
                      compiled.in_registers};
  cudaKernel_t kernel = nullptr;
  check_status(cudaLibraryGetKernel(&kernel, library, compiled.name.c_str()),
               "finding the model's kernel");
  loaded.function = kernel;
  return loaded;
}

template <class T>
class CudaEngine : public Engine {
 public:
  explicit CudaEngine(const EngineSetup& setup) : setup_(setup), layout_(setup.layout) {
    const Options& options = setup.options;
    const int device_count = get_device_count();
    check_status(cudaGetDevice(&device_), "choosing a GPU");
    if (options.communicator && options.stream == nullptr)
      device_ = options.communicator->local_rank() % device_count;
    check_status(cudaSetDevice(device_), "choosing a GPU");
    workers_.emplace_back(setup_, options.stream);
    // A caller that enqueues its own work needs everything ordered on one stream.
    if (options.stream == nullptr && !options.callbacks.device_draws) {
      workers_.emplace_back(setup_, nullptr);
      threads_per_batch_ = get_max_resident_threads(device_);
    }
    verify_random_words();
  }

  void compile_kernels(std::span<const ProposalKind> kinds) override {
    const int architecture = get_architecture(device_);
    std::vector<DeviceKernel> compiled(kinds.size());
    parallel_for(kinds.size(), setup_.thread_count, [&](std::size_t i, int /*thread*/) {
      compiled[i] = setup_.program.get_device_kernel(
          {kinds[i], precision_of<T>, architecture, layout_, setup_.shared_data});
    });
    for (const auto [kind, kernel] : std::views::zip(kinds, compiled))
      kernels_[kind] = load_kernel(kernel);
    pads_rows_ = compiled.front().function == nullptr;
  }

  void run_tasks(std::span<Task> tasks) override {
    const ProfileRange range("advance");
    check_status(cudaSetDevice(device_), "choosing a GPU");
    for (Task& task : tasks) {
      task.allocate_results(layout_);
      const ProposalKind kind = task.get_proposal_kind();
      if (task.chain_count > 0 && !kernels_.contains(kind)) compile_kernels({&kind, 1});
    }
    upload_data(tasks);
    try {
      std::size_t next_worker = 0;
      for (LaunchBatch<T>& batch : make_batches(tasks)) {
        StreamWorker<T>& worker = workers_[next_worker++ % workers_.size()];
        worker.finish_batch();
        worker.enqueue_batch(std::move(batch));
      }
      for (std::size_t remaining = workers_.size(); remaining > 0; --remaining)
        workers_[next_worker++ % workers_.size()].finish_batch();
    } catch (...) {
      for (StreamWorker<T>& worker : workers_) worker.discard_batch();
      throw;
    }
  }

 private:
  [[nodiscard]] cudaStream_t get_stream() const { return workers_.front().get_stream(); }

  /// Small tasks share a batch, and a large task is sliced over several.
  std::vector<LaunchBatch<T>> make_batches(std::span<Task> tasks) const {
    struct OpenBatch {
      std::size_t index = 0;
      long long free_thread_count = 0;
    };
    std::map<std::pair<ProposalKind, int>, OpenBatch> open_batches;
    std::vector<LaunchBatch<T>> batches;
    for (Task& task : tasks) {
      const ProposalKind kind = task.get_proposal_kind();
      const int steps_to_swap = task.log_likelihood_offsets.empty()
                                    ? 0
                                    : kernels::count_steps_to_swap(task.steps.first_step);
      const long long level_count = task.storage->level_count;
      const int slice_count =
          static_cast<int>(std::max(1LL, level_count * task.chain_count / threads_per_batch_));
      const int chains_per_slice =
          round_up((task.chain_count + slice_count - 1) / slice_count, max_tile_width);
      for (int offset = 0; offset < task.chain_count; offset += chains_per_slice) {
        OpenBatch& open = open_batches[{kind, steps_to_swap}];
        if (open.free_thread_count <= 0 || slice_count > 1) {
          open = {batches.size(), threads_per_batch_};
          batches.push_back({&kernels_.at(kind), bindings_, steps_to_swap, {}});
        }
        const int chain_count = std::min(chains_per_slice, task.chain_count - offset);
        batches[open.index].slices.push_back(
            {&task, data_views_.at(task.data->get_id()), task.first_chain + offset, chain_count});
        open.free_thread_count -= level_count * chain_count;
      }
    }
    return batches;
  }

  /// Throws DeviceError unless cuRAND's Philox words equal the host's.
  void verify_random_words() {
    constexpr u64 step_index = (u64{1} << 32) + 1;
    std::vector<u32> words(kernels::warp_size);
    u32* device_words = nullptr;
    data_.fill_and_upload(get_stream(), [&] { device_words = data_.stage_in_out(words); });
    kernels::generate_first_words(setup_.seed, step_index, kernels::warp_size, device_words,
                                  get_stream());
    data_.enqueue_download(get_stream());
    data_.copy_back(get_stream());
    for (u32 chain = 0; chain < words.size(); ++chain) {
      const kernels::CounterRng<math::Scalar<T>> counter(setup_.seed, 0, chain, step_index);
      const u32 expected = counter.generate_block(kernels::RandomStream::step, 0).x;
      if (words[chain] == expected) continue;
      throw DeviceError(std::format(
          "the GPU's random word for chain {} is {:#x} and the host's is {:#x}; use --backend cpu",
          chain, words[chain], expected));
    }
  }

  /// The data stays on the device until a task needs a data set that is not there.
  void upload_data(std::span<const Task> tasks) {
    const auto is_resident = [&](const Task& task) {
      return data_views_.contains(task.data->get_id());
    };
    if (std::ranges::all_of(tasks, is_resident)) return;
    data_views_.clear();
    decltype(data_views_) staged_views;
    data_.fill_and_upload(get_stream(), [&] {
      bindings_ = data_.stage_input<kernels::VariableBinding>(layout_.bindings);
      StagedArrays staged_arrays;
      for (const Task& task : tasks) {
        std::vector views(std::from_range, task.data->get_views<T>());
        for (kernels::DataView<T>& view : views) stage_view(view, staged_arrays);
        staged_views[task.data->get_id()] = data_.stage_input<kernels::DataView<T>>(views);
      }
    });
    // The other stream reads the data too.
    check_status(cudaStreamSynchronize(get_stream()), "copying the data");
    data_views_ = std::move(staged_views);
  }

  /// Device addresses by host address, row count and column count. Groups share the arrays that are
  /// not split among them, and those are staged once.
  using StagedArrays = std::map<std::tuple<const void*, int, int>, const void*>;

  /// Replaces the host pointers of `view` by device pointers.
  void stage_view(kernels::DataView<T>& view, StagedArrays& staged_arrays) {
    // An empty array has one element, which out-of-range indices read.
    const int rows = view.size == 0 ? 1 : view.row_count;
    const int cols = view.size == 0 ? 1 : view.column_count;
    const auto stage_array = [&]<class U>(const U*& values) {
      if (values == nullptr) return;
      const auto [entry, is_new] = staged_arrays.try_emplace({values, rows, cols});
      if (is_new) {
        entry->second = data_.stage_padded_rows(
            values, rows, cols, pads_rows_ ? kernels::get_padded_row_length(cols) : cols);
      }
      values = static_cast<const U*>(entry->second);
    };
    stage_array(view.exact);
    stage_array(view.logs);
    stage_array(view.log_factorials);
    if constexpr (std::is_same_v<T, double>) {
      view.values = view.exact;
    } else {
      stage_array(view.values);
    }
  }

  EngineSetup setup_;
  const Layout& layout_;
  int device_ = 0;
  std::map<ProposalKind, LoadedKernel> kernels_;
  bool pads_rows_ = false;  ///< Kernels with a static layout expect padded matrix rows.

  StagingBuffer data_;
  const kernels::VariableBinding* bindings_ = nullptr;
  std::unordered_map<u64, const kernels::DataView<T>*> data_views_;  ///< By `BoundData::get_id`.

  std::deque<StreamWorker<T>> workers_;
  /// The thread count that fills the GPU; unlimited if there is only one stream.
  long long threads_per_batch_ = std::numeric_limits<long long>::max();
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Engine> make_cuda_engine(const EngineSetup& setup) {
  if (setup.options.precision == Precision::f32)
    return std::make_unique<gpu::CudaEngine<float>>(setup);
  return std::make_unique<gpu::CudaEngine<double>>(setup);
}

}  // namespace hastings
