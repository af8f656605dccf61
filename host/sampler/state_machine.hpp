// The sampling of one posterior, from its initial points to its result. It plans tasks and
// processes their results, but the driver runs them, so many posteriors can share an engine.
#pragma once

#include "host/adaptation/chain_initializer.hpp"
#include "host/adaptation/modes/mode_search.hpp"
#include "host/adaptation/warmup.hpp"
#include "host/diagnostics/mode_occupancy.hpp"
#include "host/diagnostics/sampling_statistics.hpp"

namespace hastings {

class SamplerStateMachine {
 public:
  /// `unconstrained` is the context's model in transformed coordinates.
  SamplerStateMachine(const RunContext& context, const BoundModel& unconstrained)
      : context_(context), unconstrained_(unconstrained) {}
  SamplerStateMachine(const SamplerStateMachine&) = delete;
  SamplerStateMachine& operator=(const SamplerStateMachine&) = delete;

  /// Draws the initial points. A run that is restored from a checkpoint skips this.
  void start();

  [[nodiscard]] bool is_initializing() const { return stage_ == Stage::initialization; }
  [[nodiscard]] bool is_sampling() const { return stage_ == Stage::sampling; }
  /// Returns true if the run has met its stop condition, or cannot meet it.
  [[nodiscard]] bool is_finished() const;

  /// Plans at most `max_step_count` steps. `local_selection` selects draws for the caller.
  Task plan_next_task(u64 max_step_count, const DrawSelection& local_selection);
  /// Throws ModelError if the model failed at some point that a chain reached.
  void process_task_result(const Task& task);

  /// Shortens warm-up because the time limit is near.
  void truncate_warmup();
  /// Call this after restoring a checkpoint, since the target ESS may have changed.
  void recheck_stop_condition();

  [[nodiscard]] u64 get_evaluations_per_step() const {
    if (searcher_) return searcher_->get_batch().storage.chain_count;
    return static_cast<u64>(chains_.get_level_count()) * chains_.storage.chain_count;
  }
  [[nodiscard]] u64 get_warmup_step_count() const { return warmup_.get_step_count(); }
  [[nodiscard]] const SamplingStatistics& get_statistics() const { return statistics_; }
  /// Returns the smallest ESS of any quantity at the last convergence check.
  [[nodiscard]] double get_min_ess() const { return min_ess_; }

  /// Returns the result without the times and the stored draws, which the caller adds.
  [[nodiscard]] Result get_result() const;

  void serialize(auto& archive) {
    archive("stage", stage_);
    archive("step_index", step_index_);
    archive("segment", segment_);
    archive("chains", chains_);
    archive("pilot_chains", pilot_chains_);
    archive("pilot_draws", pilot_draws_);
    archive("initializer", initializer_);
    archive("warmup", warmup_);
    archive("statistics", statistics_);
    archive("modes", modes_);
    archive("last_check", last_check_);
    archive("next_check", next_check_);
    archive("min_ess", min_ess_);
    archive("warmup_trace", warmup_trace_);
  }

 private:
  /// Checkpoints store these values.
  enum class Stage { initialization, warmup, pilot, sampling, mode_search };

  ChainSet& get_active_chains();
  [[nodiscard]] u64 count_steps_to_decision() const;
  [[nodiscard]] Thinning get_trace_thinning() const;
  void check_for_model_faults(const ChainStorage& storage) const;
  void finish_segment();
  void finish_search_batch();
  void begin_warmup(ModeSearchResult search);
  void start_segment(const std::optional<Segment>& segment);
  void begin_pilot();
  void begin_sampling();
  [[nodiscard]] u64 get_first_check() const;
  void check_stop_condition();
  [[nodiscard]] Result build_result(bool is_stopped_early) const;

  RunContext context_;
  BoundModel unconstrained_;

  Stage stage_ = Stage::initialization;
  u64 step_index_ = 0;  ///< Counts steps of every stage, and addresses the random numbers.
  Segment segment_;
  ChainSet chains_;
  ChainSet pilot_chains_;  ///< Copies of some chains, whose draws determine the histogram bins.
  DrawStore pilot_draws_;
  ChainInitializer initializer_{context_, unconstrained_, chains_};
  std::optional<ModeSearcher> searcher_;  ///< Created by the first task of the search.
  Warmup warmup_{context_, chains_};
  SamplingStatistics statistics_;
  ModeOccupancy modes_;
  // The draw counts at which the stop condition was last checked and is next checked:
  u64 last_check_ = 0;
  u64 next_check_ = 0;
  double min_ess_ = undefined;
  DrawStore warmup_trace_;

  /// The result of the check that ended the run, kept so that it is not computed twice.
  std::optional<Result> final_result_;
};

}  // namespace hastings
