// Samples each group of rows separately, a batch of groups at a time.
#include <algorithm>
#include <atomic>
#include <hastings/sampler.hpp>
#include <thread>

#include "host/checkpoint/group_store.hpp"
#include "host/checkpoint/result_encoding.hpp"
#include "host/sampler/group_job.hpp"
#include "host/sampler/input_files.hpp"
#include "host/sampler/resource_limits.hpp"
#include "host/support/parallel.hpp"
#include "host/support/profile_range.hpp"

namespace hastings {
namespace {

class GroupRun {
 public:
  GroupRun(const Model& model, const Data& data, std::string_view column, const Options& options,
           const ResultVisitor& on_group)
      : on_group_(on_group),
        session_(model, data, column, options),
        groups_(session_.groups.value()),
        shared_data_(groups_.data(session_.find_first_valid_group()), session_.layout,
                     session_.config.is_single_precision),
        shape_(session_.config, session_.layout),
        driver_(*session_.engine, session_.thread_count) {
    // Without an output directory, a group's draws are freed once its result is delivered.
    const double draw_count =
        static_cast<double>(shape_.get_draws_per_group()) * (options.output ? groups_.size() : 1);
    check_draw_storage(session_, draw_count, draw_count);
    if (options.output) {
      store_ = std::make_unique<GroupStore>(
          make_run_identity(model.program(), session_.layout, session_.options, session_.config,
                            session_.data_fingerprint, column),
          shape_);
    }
    totals_.groups = groups_.size();
  }

  GroupTotals run() {
    if (store_) {
      store_->replay_journal([&](const Result& result) { deliver_result(result); });
      totals_.finished = store_->directory.record.finished_group_count;
    }
    start_time_ = std::chrono::steady_clock::now();
    const std::size_t replayed_count = totals_.finished;
    while (totals_.finished < groups_.size() && run_batch()) {
      const double fraction = static_cast<double>(totals_.finished) / groups_.size();
      const double seconds_left = get_seconds_since(start_time_) *
                                  (groups_.size() - totals_.finished) /
                                  (totals_.finished - replayed_count);
      if (const auto& report_progress = session_.options.callbacks.progress)
        report_progress({Phase::sampling, totals_.finished, undefined, fraction, seconds_left});
    }
    if (store_) {
      store_->save_checkpoint();
      store_->publish(groups_, make_empty_result(session_.config, session_.layout),
                      session_.processes.gather_values(fitted_group_count_).front() > 0);
      totals_.kept_earlier_results = store_->directory.is_staged();
    }
    return totals_;
  }

 private:
  /// One rank's outcome of a batch.
  struct BatchStatus {
    std::size_t finished_count;  ///< The groups before the rank's first unfinished one.
    bool is_stopped;
    bool is_cancelled;
    bool is_checkpoint_due;
  };

  void deliver_result(const Result& result) {
    totals_.converged += result.converged ? 1 : 0;
    fitted_group_count_ += result.error.empty() ? 1 : 0;
    if (session_.processes.is_root()) on_group_(result);
  }

  /// Returns false if the run was stopped; the groups before the first unfinished one still count.
  bool run_batch() {
    const ProcessGroup& processes = session_.processes;
    const std::size_t groups_per_rank =
        get_group_batch_size(session_, shape_.get_draws_per_group());
    const std::size_t batch_size =
        std::min(std::ranges::min(processes.gather_values(groups_per_rank)) * processes.size(),
                 groups_.size() - totals_.finished);
    Range local_groups = partition_range(batch_size, 1, processes.rank(), processes.size());
    local_groups.first += totals_.finished;

    std::vector<Result> results(local_groups.count);
    const bool is_stopped = !sample_local_groups(local_groups.first, results);
    results.erase(std::ranges::find_if(results, [](const Result& result) { return !result.group; }),
                  results.end());
    const auto statuses =
        processes.gather_values(BatchStatus{results.size(), is_stopped, totals_.interrupted,
                                            store_ && store_->directory.is_checkpoint_due()});
    totals_.interrupted = std::ranges::any_of(statuses, &BatchStatus::is_cancelled);
    // The journal has no gaps, so ranks after the first stopped one discard their results.
    const auto first_stopped = std::ranges::find_if(statuses, &BatchStatus::is_stopped);
    const int last_rank = std::min<int>(first_stopped - statuses.begin(), processes.size() - 1);
    if (processes.rank() > last_rank) results.clear();

    for (std::size_t i = 0; store_ && i < results.size(); ++i)
      store_->add_draws(local_groups.first + i, results[i]);
    const auto encoded =
        processes.gather_bytes(store_ || processes.size() > 1 ? encode_results(results) : "");
    for (int rank = 0; rank <= last_rank; ++rank) {
      if (store_) store_->add_results(encoded[rank], statuses[rank].finished_count);
      if (rank > 0) results = decode_results(encoded[rank]);
      if (processes.is_root()) {
        for (const Result& result : results) deliver_result(result);
      }
      totals_.finished += statuses[rank].finished_count;
    }
    if (statuses.front().is_checkpoint_due) store_->save_checkpoint();
    return first_stopped == statuses.end();
  }

  /// Only the calling thread invokes the `cancelled` callback; other threads read its answer.
  bool must_stop() {
    const Options& options = session_.options;
    if (std::this_thread::get_id() == calling_thread_ && !is_stopping_) {
      totals_.interrupted = options.callbacks.cancelled && options.callbacks.cancelled();
      is_stopping_ = totals_.interrupted ||
                     get_seconds_since(start_time_) > options.max_seconds.value_or(infinity);
    }
    return is_stopping_;
  }

  /// A GPU runs all groups in each launch. A CPU thread is faster with a few groups to itself,
  /// which stay in its cache, provided that there are enough groups to balance the threads.
  bool sample_local_groups(std::size_t first_group, std::span<Result> results) {
    constexpr std::size_t chunk_size = 2;
    constexpr std::size_t min_chunks_per_thread = 4;
    const int thread_count = session_.thread_count;
    if (session_.config.is_on_gpu ||
        results.size() < min_chunks_per_thread * chunk_size * thread_count)
      return sample_groups(first_group, results, driver_);
    std::atomic<std::size_t> unfinished_count = results.size();
    std::atomic<std::size_t> next_offset = 0;
    parallel_for(thread_count, thread_count, [&](std::size_t /*worker*/, int /*thread*/) {
      const auto engine = make_cpu_engine({session_.model.program(), session_.layout,
                                           session_.options, session_.config.seed, 1, nullptr});
      Driver driver(*engine, 1);
      for (std::size_t offset = 0; (offset = next_offset.fetch_add(chunk_size)) < results.size();) {
        const auto chunk = results.subspan(offset, std::min(chunk_size, results.size() - offset));
        if (!sample_groups(first_group + offset, chunk, driver)) return;
        unfinished_count -= chunk.size();
      }
    });
    return unfinished_count == 0;
  }

  /// Fills `results` for the groups from `first_group` on. Returns false if the run was stopped.
  bool sample_groups(std::size_t first_group, std::span<Result> results, Driver& driver) {
    std::vector<GroupJob> jobs;
    jobs.reserve(results.size());
    std::vector<Job*> job_pointers(results.size());
    for (std::size_t i = 0; i < results.size(); ++i)
      job_pointers[i] =
          &jobs.emplace_back(session_, shape_, groups_.label(first_group + i), results[i]);
    parallel_for(jobs.size(), session_.thread_count, [&](std::size_t i, int /*thread*/) {
      const std::size_t group = first_group + i;
      try {
        if (const auto error = session_.group_errors.find(group);
            error != session_.group_errors.end())
          throw InputError(error->second);
        jobs[i].start(groups_.data(group), group, shared_data_);
      } catch (const InputError& error) {
        jobs[i].handle_error(error);
      }
    });
    return driver.run_jobs(job_pointers, [&](u64 suggested_step_count) {
      return must_stop() ? std::nullopt : std::optional(suggested_step_count);
    });
  }

  const ResultVisitor& on_group_;
  Session session_;
  const Groups& groups_;
  BoundData shared_data_;  ///< One group's data, which owns the tables of the shared arrays.
  GroupDrawShape shape_;
  Driver driver_;
  std::unique_ptr<GroupStore> store_;  ///< Null without an output directory.
  std::thread::id calling_thread_ = std::this_thread::get_id();
  std::atomic<bool> is_stopping_ = false;
  GroupTotals totals_;
  std::size_t fitted_group_count_ = 0;  ///< The results without an error, on the root process.
  std::chrono::steady_clock::time_point start_time_;
};

}  // namespace

GroupTotals sample_by(const Model& model, const Data& data, std::string_view column,
                      const Options& options, const std::function<void(const Result&)>& on_group) {
  if (options.output) {
    check_inputs_are_preserved(model, data, *options.output);
    check_directory_is_available(*options.output);
  }
  return GroupRun(model, data, column, options, on_group).run();
}

}  // namespace hastings
