// The CPU back end: tiles of chains, distributed over threads.
#include <algorithm>
#include <hastings/kernels/proposals/registry.hpp>
#include <mutex>
#include <utility>

#include "host/backends/cpu/cpu_kernels.hpp"
#include "host/backends/cpu/host_staging_area.hpp"
#include "host/backends/engine.hpp"
#include "host/model/model_call.hpp"
#include "host/support/parallel.hpp"
#include "host/support/profile_range.hpp"

namespace hastings {
namespace {

/// Rows of `max_tile_width` elements, each aligned to a cache line.
template <class T>
class AlignedRows {
 public:
  explicit AlignedRows(int row_count) : rows_(row_count) {}
  T* data() { return rows_.front().lanes; }

 private:
  struct alignas(64) Row {
    T lanes[max_tile_width];
  };
  std::vector<Row> rows_;
};

/// Returns the number of draws that a tile buffers before reducing them, so that they fit in L2.
int get_draw_capacity(const Layout& layout) {
  constexpr int rows_in_cache = 1024;
  return std::clamp(rows_in_cache / (layout.accumulator_count + 1), 1, kernels::max_buffered_draws);
}

template <class T>
class CpuEngine : public Engine {
 public:
  explicit CpuEngine(const EngineSetup& setup)
      : layout_(setup.layout),
        code_(setup.program.get_host_code(setup.options.precision)),
        seed_(setup.seed),
        workers_(setup.thread_count) {
    if constexpr (std::is_same_v<T, float>) {
      model_ = code_.f32;
      const CpuKernels& cpu_kernels = get_cpu_kernels(model_.lane_count);
      run_tile_ = cpu_kernels.run_f32;
      tile_width_ = cpu_kernels.f32_lane_count;
    } else {
      model_ = code_.f64;
      const CpuKernels& cpu_kernels = get_cpu_kernels(2 * model_.lane_count);
      run_tile_ = cpu_kernels.run_f64;
      tile_width_ = cpu_kernels.f32_lane_count / 2;
    }
  }

  void run_tasks(std::span<Task> tasks) override {
    const ProfileRange range("advance");
    std::vector<StagedTask> staged_tasks(tasks.size());
    std::vector<std::pair<StagedTask*, int>> tiles;
    for (auto [task, staged] : std::views::zip(tasks, staged_tasks)) {
      stage_task(task, staged);
      for (int offset = 0; offset < task.chain_count; offset += tile_width_)
        tiles.emplace_back(&staged, task.first_chain + offset);
    }
    try {
      parallel_for(tiles.size(), std::ssize(workers_), [&](std::size_t tile, int thread) {
        if (!workers_[thread]) workers_[thread] = std::make_unique<Worker>(layout_);
        run_tile(*workers_[thread], *tiles[tile].first, tiles[tile].second);
      });
    } catch (...) {
      for (auto& worker : workers_) worker.reset();
      throw;
    }
    for (const auto& worker : workers_) {
      if (worker) merge_worker_counts(*worker);
    }
  }

 private:
  struct StagedTask {
    Task* task = nullptr;
    HostStagingArea area;
    std::vector<kernels::Population<T>> populations;
    kernels::TileJob<T> job{};  ///< The members that all tiles of the task share.
    std::mutex mutex;           ///< Guards the task's counts and histograms.
  };

  /// One thread's buffers, and its integer counts for one task. Only the order in which those
  /// integers are added depends on the threads.
  struct Worker {
    explicit Worker(const Layout& layout)
        : vectors(kernels::workspace_capacity.vector_count * layout.dimension),
          model_scratch(4 * layout.parameter_count),
          draws(get_draw_capacity(layout) * (layout.accumulator_count + 1)),
          noise(kernels::workspace_capacity.noise_vector_count * layout.dimension),
          moments(kernels::moment_row_count * layout.accumulator_count) {}

    AlignedRows<T> vectors, model_scratch, draws;
    AlignedRows<float> noise;
    AlignedRows<double> moments;
    StagedTask* current_task = nullptr;
    std::vector<u32> histograms;
    std::vector<AcceptanceCounts> counts;
  };

  void stage_task(Task& task, StagedTask& staged) const {
    task.allocate_results(layout_);
    staged.task = &task;
    const StateView state{task.storage->state.data(), 0, task.storage->get_stride()};
    const kernels::DataView<T>* data_views = task.data->get_views<T>().data();
    for (int level = 0; level < task.storage->level_count; ++level)
      staged.populations.push_back(task.stage_population<T>(level, state, data_views, staged.area));

    kernels::TileJob<T>& job = staged.job;
    job.populations = staged.populations.data();
    job.level_count = task.storage->level_count;
    job.ladder = task.stage_ladder(state, staged.area);
    job.proposal_kind = task.get_proposal_kind();
    job.seed = seed_;
    job.steps = task.steps;
    job.previous_draw_count = task.previous_draw_count;
    job.model = model_;
    job.tile = {code_.model, layout_.get_binding_table(), data_views, tile_width_, 0, nullptr};
    job.draw_buffers[0] = task.global_draws.get_view();
    job.draw_buffers[1] = task.local_draws.get_view();
    if (!task.accumulates()) return;
    SummaryAccumulators& accumulators = *task.accumulators;
    job.accumulators = {
        accumulators.moments.data(), accumulators.stride,
        staged.area.template stage_input<kernels::HistogramBinning>(accumulators.get_binnings()),
        accumulators.bin_count};
  }

  void run_tile(Worker& worker, StagedTask& staged, int first_chain) const {
    const Task& task = *staged.task;
    if (worker.current_task != &staged) {
      merge_worker_counts(worker);
      worker.current_task = &staged;
      worker.histograms.assign(task.accumulates() ? task.accumulators->histograms.size() : 0, 0);
      worker.counts.assign(task.counts.size(), {});
    }
    kernels::TileJob<T> job = staged.job;
    job.first_chain = first_chain;
    job.tile.active_lane_count =
        std::min(tile_width_, task.first_chain + task.chain_count - first_chain);
    job.tile.scratch = worker.model_scratch.data();
    job.buffers = {.vectors = worker.vectors.data(),
                   .noise = worker.noise.data(),
                   .draws = worker.draws.data(),
                   .draw_capacity = get_draw_capacity(layout_),
                   .moments = worker.moments.data(),
                   .histograms = worker.histograms.data(),
                   .counts = worker.counts.data()};
    call_model(code_, [&] { run_tile_(job); });
  }

  static void merge_worker_counts(Worker& worker) {
    StagedTask* staged = std::exchange(worker.current_task, nullptr);
    if (staged == nullptr) return;
    const std::scoped_lock lock(staged->mutex);
    Task& task = *staged->task;
    for (std::size_t level = 0; level < worker.counts.size(); ++level)
      task.counts[level] = task.counts[level] + worker.counts[level];
    for (std::size_t bin = 0; bin < worker.histograms.size(); ++bin)
      task.accumulators->histograms[bin] += worker.histograms[bin];
  }

  const Layout& layout_;
  const kernels::HostCode& code_;
  u64 seed_;
  std::vector<std::unique_ptr<Worker>> workers_;  ///< One per thread, allocated on first use.
  kernels::TileFunctions<T> model_;
  void (*run_tile_)(const kernels::TileJob<T>&) = nullptr;
  int tile_width_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const EngineSetup& setup) {
  if (setup.options.precision == Precision::f32) return std::make_unique<CpuEngine<float>>(setup);
  return std::make_unique<CpuEngine<double>>(setup);
}

}  // namespace hastings
