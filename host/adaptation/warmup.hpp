// Takes chains from their initial points to the target, and leaves them with a frozen proposal.
// docs/method.md describes the stages.
#pragma once

#include "host/adaptation/funnel_detector.hpp"
#include "host/adaptation/methods.hpp"
#include "host/adaptation/modes/basin_set.hpp"
#include "host/adaptation/stationarity_monitor.hpp"

namespace hastings {

/// The results of warm-up that the convergence checks use.
struct WarmupFindings {
  void serialize(auto& archive) {
    archive("is_stationary", is_stationary);
    archive("is_truncated", is_truncated);
    archive("unbounded_coordinate", unbounded_coordinate);
    archive("tail_index", tail_index);
    archive("funnel", funnel);
    archive("search", search);
    archive("basins", basins);
    archive("missed_peak", missed_peak);
    archive("improper_prior_coordinate", improper_prior_coordinate);
  }

  bool is_stationary = false;
  bool is_truncated = false;                ///< Whether the time limit shortened warm-up.
  std::optional<int> unbounded_coordinate;  ///< A coordinate that drifted towards overflow.
  double tail_index = undefined;  ///< The result of the tail check; NaN if it did not run.
  FunnelDetector funnel;
  ModeSearchResult search;    ///< Its basins are removed as warm-up deals with them.
  std::vector<Basin> basins;  ///< Those that are sampled separately: none, or at least two.
  /// The peak of a significant basin that the chains do not sample; empty if there is none.
  std::vector<double> missed_peak;
  std::optional<int> improper_prior_coordinate;  ///< Only tempering looks for one.
};

/// Plans segments of steps and adapts to their results. The caller runs the steps.
class Warmup {
 public:
  /// Both arguments must outlive this object.
  Warmup(const RunContext& context, ChainSet& chains)
      : context_(context),
        config_(context.config),
        schedule_(get_schedule(config_)),
        chains_(chains) {}

  /// Clones the initial points to the warm-up chains, and returns the first segment.
  std::optional<Segment> begin(ModeSearchResult search,
                               std::optional<int> improper_prior_coordinate);
  /// Adapts to the `finished` segment, and returns the next, or nothing if warm-up is complete.
  std::optional<Segment> finish_segment(const Segment& finished);

  /// Skips all optional stages because the time limit is near. It may shorten the `current`
  /// segment.
  void truncate(Segment& current);

  /// Returns the chains that the current segment advances.
  ChainSet& get_active_chains() {
    return stage_ == Stage::tail_check ? tail_check_chains_ : chains_;
  }

  /// Returns the steps per chain in finished segments.
  [[nodiscard]] u64 get_step_count() const { return step_count_; }
  [[nodiscard]] const WarmupFindings& get_findings() const { return findings_; }
  [[nodiscard]] double get_fitting_seconds() const { return fitting_seconds_; }

  void serialize(auto& archive) {
    archive("stage", stage_);
    archive("step_count", step_count_);
    archive("stage_start", stage_start_);
    archive("window_index", window_index_);
    archive("segment_index", segment_index_);
    archive("segment_steps", segment_steps_);
    archive("new_mode_count", new_mode_count_);
    archive("levels", levels_);
    archive("periodic_centres", periodic_centres_);
    archive("monitor", monitor_);
    archive("tail_check_chains", tail_check_chains_);
    archive("findings", findings_);
    archive("fitting_seconds", fitting_seconds_);
  }

 private:
  /// Checkpoints store these values.
  enum class Stage {
    burn_in,  ///< The only stage of a fixed-length warm-up with a fixed proposal.
    scale_search,
    coarse_adaptation,
    final_adaptation,
    tail_check,
    superchain_mixing,
    decorrelation
  };

  void enter_stage(Stage stage);
  AdaptedLevel get_adapted_level(int level);
  [[nodiscard]] const ProposalAdapter& get_posterior_adapter() const;
  /// Returns true if the remaining stages should be as short as possible.
  [[nodiscard]] bool must_end_early() const;

  std::optional<Segment> plan_burn_in();
  std::optional<Segment> begin_window();
  Segment begin_segment();
  std::optional<Segment> finish_adaptation_segment(const Segment& finished);
  std::optional<Segment> finish_window();
  std::optional<Segment> freeze_proposals();
  std::optional<Segment> clone_superchains();
  std::optional<Segment> plan_mixing();

  [[nodiscard]] u64 choose_segment_steps() const;
  [[nodiscard]] bool is_coarse_adaptation_complete() const;
  void update_ladder();
  void update_proposals();
  bool populate_new_mode();
  void replace_outliers();
  void restart_history();
  void populate_basins(std::vector<WeighedBasin> basins, int share_count);
  [[nodiscard]] SampleSet collect_recent_samples() const;
  BasinCoverage check_search_basins();
  bool populate_missed_basins();

  const RunContext& context_;
  const RunConfig& config_;
  const WarmupSchedule& schedule_;
  ChainSet& chains_;

  Stage stage_ = Stage::burn_in;
  u64 step_count_ = 0;
  u64 stage_start_ = 0;    ///< The value of `step_count_` when the stage began.
  int window_index_ = 0;   ///< Within the stage.
  int segment_index_ = 0;  ///< Within the window.
  u64 segment_steps_ = 0;
  int new_mode_count_ = 0;
  std::vector<LevelAdaptation> levels_;
  std::vector<double> periodic_centres_;
  StationarityMonitor monitor_;
  ChainSet tail_check_chains_;
  WarmupFindings findings_;
  double fitting_seconds_ = 0;
};

/// Returns advice for the user if a fixed warm-up is too short to adapt, and otherwise nothing.
std::string describe_short_warmup(const RunConfig& config, int dimension);

}  // namespace hastings
