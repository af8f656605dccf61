#include "host/adaptation/warmup.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "host/adaptation/false_modes.hpp"
#include "host/adaptation/improper_density.hpp"
#include "host/adaptation/outliers.hpp"
#include "host/adaptation/periodic_coordinates.hpp"
#include "host/adaptation/reference_density.hpp"
#include "host/adaptation/roughness.hpp"
#include "host/adaptation/scale_search.hpp"
#include "host/adaptation/superchains.hpp"
#include "host/adaptation/tail_check.hpp"
#include "host/adaptation/temperature_ladder.hpp"
#include "host/support/parallel.hpp"
#include "host/support/profile_range.hpp"

namespace hastings {
namespace {

std::vector<int> list_indices(int count) { return {std::from_range, std::views::iota(0, count)}; }

}  // namespace

void Warmup::enter_stage(Stage stage) {
  stage_ = stage;
  stage_start_ = step_count_;
  window_index_ = 0;
}

AdaptedLevel Warmup::get_adapted_level(int level) {
  const std::span basins = level == chains_.storage.get_posterior_level()
                               ? std::span(findings_.basins)
                               : std::span<Basin>();
  const bool allows_jumps = basins.empty() || stage_ == Stage::final_adaptation ||
                            window_index_ >= schedule_.windows_without_jumps;
  return {config_, chains_.storage, level, levels_[level].history, chains_.proposals[level],
          basins,  allows_jumps};
}

const ProposalAdapter& Warmup::get_posterior_adapter() const { return *levels_.back().adapter; }

bool Warmup::must_end_early() const {
  return findings_.is_truncated || findings_.unbounded_coordinate;
}

std::optional<Segment> Warmup::begin(ModeSearchResult search,
                                     std::optional<int> improper_prior_coordinate) {
  findings_.search = std::move(search);
  findings_.improper_prior_coordinate = improper_prior_coordinate;
  if (improper_prior_coordinate) {
    chains_.reference = make_reference_density(findings_.search, context_.model.layout);
    apply_reference_density(chains_.storage, chains_.reference);
  }
  const int point_count = chains_.storage.chain_count;
  chains_.betas = config_.is_tempered ? make_initial_betas() : std::vector<double>{1};
  const auto level_count = static_cast<int>(chains_.betas.size());
  if (config_.is_tempered) chains_.log_likelihood_offsets.assign(level_count, 0);

  // Chains that all start at one point have no superchains to compare.
  const bool is_direct = config_.burns_in_directly();
  const SuperchainLayout superchains =
      is_direct && !config_.starts_at_one_point()
          ? make_superchain_layout(config_.chain_count, point_count)
          : SuperchainLayout{1, point_count};
  clone_chains(chains_, std::vector(level_count, 0), list_indices(point_count), superchains,
               is_direct ? config_.chain_count : config_.warmup_chain_count);
  if (const auto count = static_cast<int>(findings_.search.seeded_basins.size()); count > 0)
    populate_basins(std::exchange(findings_.search.seeded_basins, {}), count);

  const LevelAdaptation adaptation(config_.method);
  periodic_centres_ = centre_periodic_coordinates(chains_.storage, context_.model.layout);
  chains_.proposals.assign(level_count, adaptation.adapter->make_initial_proposal(
                                            config_, chains_.storage.dimension, periodic_centres_));
  chains_.invalidate_proposal_states();
  if (is_direct) return plan_burn_in();

  levels_.assign(level_count, adaptation);
  if (!config_.is_adaptive || !get_method_info(config_.method).searches_scale) {
    enter_stage(Stage::coarse_adaptation);
    return begin_window();
  }
  enter_stage(Stage::scale_search);
  begin_scale_search(chains_);
  u64 step_count = schedule_.scale_search_steps;
  if (config_.warmup) {
    const u64 divisor = schedule_.scale_search_divisor;
    step_count = std::min(step_count, (*config_.warmup + divisor - 1) / divisor);
  }
  return Segment{.step_count = step_count, .swaps_replicas = false};
}

std::optional<Segment> Warmup::finish_segment(const Segment& finished) {
  if (stage_ != Stage::tail_check) step_count_ += finished.step_count;
  switch (stage_) {
    case Stage::burn_in:
      monitor_.observe(chains_.storage, step_count_);
      return plan_burn_in();
    case Stage::scale_search:
      replace_chains_in_false_modes(chains_.storage, context_.model);
      for (auto [index, level] : std::views::enumerate(levels_))
        level.history.add_snapshot(chains_, index);
      monitor_.observe(chains_.storage, step_count_);
      enter_stage(Stage::coarse_adaptation);
      return begin_window();
    case Stage::coarse_adaptation:
    case Stage::final_adaptation:
      return finish_adaptation_segment(finished);
    case Stage::tail_check:
      findings_.tail_index = estimate_weight_tail_index(std::exchange(tail_check_chains_, {}));
      return clone_superchains();
    case Stage::superchain_mixing:
      replace_chains_in_false_modes(chains_.storage, context_.model);
      return plan_mixing();
    case Stage::decorrelation:
      if (config_.is_adaptive) replace_chains_in_false_modes(chains_.storage, context_.model);
      return std::nullopt;
  }
  std::unreachable();
}

void Warmup::truncate(Segment& current) {
  findings_.is_truncated = true;
  // Only these stages have segments of unbounded length; the others grow with the steps so far.
  if (stage_ != Stage::burn_in && stage_ != Stage::decorrelation) return;
  current.step_count = std::min(current.step_count, std::max(current.completed_step_count + 1,
                                                             schedule_.max_steps_after_truncation));
}

/// A segment ends at the monitor's reference step, so that the last observation is compared with
/// it.
std::optional<Segment> Warmup::plan_burn_in() {
  const u64 total = config_.warmup.value_or(0);
  if (step_count_ == total || (findings_.is_truncated && step_count_ > 0)) {
    findings_.is_stationary = monitor_.get_pass_count() > 0;
    return std::nullopt;
  }
  if (step_count_ > 0 && config_.is_tempered) update_ladder();
  const u64 reference_step = StationarityMonitor::get_reference_step(total);
  if (step_count_ >= reference_step) return Segment{.step_count = total - step_count_};
  const u64 steps_to_ladder_update =
      config_.is_tempered ? std::max(schedule_.min_steps_per_ladder_update, step_count_ / 2)
                          : total;
  return Segment{.step_count = std::min(reference_step - step_count_, steps_to_ladder_update)};
}

void Warmup::update_ladder() {
  LadderUpdate update = optimize_ladder(chains_, stage_ != Stage::final_adaptation);
  const bool is_resized = update.betas.size() != chains_.betas.size();
  chains_.betas = std::move(update.betas);
  if (!is_resized) return;
  const std::vector<int>& sources = update.source_levels;
  chains_.storage =
      chains_.storage.gather_chains(sources, list_indices(chains_.storage.chain_count));
  chains_.log_likelihood_offsets.assign(sources.size(), 0);
  const auto gather_levels = [&](auto& per_level) {
    if (per_level.empty()) return;
    const auto previous = std::exchange(per_level, {});
    for (const int source : sources) per_level.push_back(previous[source]);
  };
  gather_levels(chains_.proposals);
  gather_levels(levels_);
}

void Warmup::update_proposals() {
  const ProfileRange range("fit proposal", &fitting_seconds_);
  periodic_centres_ = centre_periodic_coordinates(chains_.storage, context_.model.layout);
  const Window window{stage_ == Stage::final_adaptation, window_index_,
                      new_mode_count_ > 0 || !findings_.basins.empty(), periodic_centres_};
  parallel_for(levels_.size(), context_.thread_count, [&](std::size_t level, int /*thread*/) {
    levels_[level].adapter->update(get_adapted_level(static_cast<int>(level)), window);
  });
  // The proposal state of a scale search is each chain's scale, which stays valid.
  if (!is_searching_scale(chains_.proposals.front())) chains_.invalidate_proposal_states();
  // One kernel runs all levels, so if any fit failed, all levels continue the scale search.
  if (const auto search = std::ranges::find_if(chains_.proposals, is_searching_scale);
      search != chains_.proposals.end()) {
    std::ranges::fill(chains_.proposals, Proposal(*search));
  }
}

u64 Warmup::choose_segment_steps() const {
  if (stage_ == Stage::coarse_adaptation)
    return std::max(schedule_.min_coarse_segment_steps,
                    step_count_ / schedule_.coarse_segment_divisor);
  const u64 step_count =
      std::max<u64>(schedule_.min_final_segment_steps,
                    chains_.storage.dimension / schedule_.coordinates_per_final_step);
  const bool tests_funnel = window_index_ == schedule_.final_refit_window &&
                            config_.chain_count < schedule_.min_chains_for_funnel_test;
  return tests_funnel ? step_count * schedule_.funnel_factor : step_count;
}

std::optional<Segment> Warmup::begin_window() {
  const u64 min_steps = get_posterior_adapter().get_min_segment_steps(chains_.storage.dimension);
  segment_steps_ = std::max(choose_segment_steps(), min_steps);
  if (config_.warmup) {
    const u64 end =
        std::max(WarmupSchedule::count_steps_before_cloning(*config_.warmup), step_count_);
    segment_steps_ = std::min(segment_steps_, (end - step_count_) / segments_per_window);
    if (segment_steps_ < min_steps) return freeze_proposals();
  }
  if (config_.is_tempered && window_index_ > 0) update_ladder();
  if (config_.is_adaptive) update_proposals();
  segment_index_ = 0;
  return begin_segment();
}

Segment Warmup::begin_segment() {
  Segment segment{.step_count = segment_steps_};
  for (int level = 0; config_.is_adaptive && level < chains_.get_level_count(); ++level) {
    segment = levels_[level].adapter->begin_segment(get_adapted_level(level), segment_index_,
                                                    {.step_count = segment_steps_});
  }
  return segment;
}

std::optional<Segment> Warmup::finish_adaptation_segment(const Segment& finished) {
  for (int level = 0; config_.is_adaptive && level < chains_.get_level_count(); ++level) {
    levels_[level].adapter->observe(
        get_adapted_level(level), segment_index_,
        finished.get_acceptance_rate(level, chains_.storage.chain_count));
    levels_[level].history.add_snapshot(chains_, level);
  }
  return ++segment_index_ < segments_per_window ? begin_segment() : finish_window();
}

bool Warmup::is_coarse_adaptation_complete() const {
  if (config_.warmup) {
    return step_count_ + schedule_.reserved_final_steps >=
           WarmupSchedule::count_steps_before_cloning(*config_.warmup) -
               step_count_ / schedule_.final_reserve_divisor;
  }
  if (new_mode_count_ > 0 && window_index_ < schedule_.windows_per_new_mode) return false;
  if (!findings_.basins.empty() && window_index_ < schedule_.min_windows_with_basins) return false;
  if (step_count_ >=
      WarmupSchedule::scale_step_limit(schedule_.coarse_step_limit, chains_.storage.dimension))
    return true;

  const bool is_simple =
      !config_.is_tempered && get_posterior_adapter().is_target_simple(chains_.proposals.back());
  const auto round_trips = chains_.storage.get_row(0, kernels::round_trip_count_row);
  return step_count_ >= (is_simple ? schedule_.min_coarse_steps_for_simple_target
                                   : schedule_.min_coarse_steps) &&
         monitor_.get_pass_count() >= schedule_.min_stationarity_pass_count &&
         (!config_.is_tempered ||
          std::reduce(round_trips.begin(), round_trips.end()) >= schedule_.min_round_trip_count);
}

/// If a chain has found a new mode, moves some chains there so that the next fits learn its shape,
/// and returns true. Independence moves then give the mode its true weight, however small.
bool Warmup::populate_new_mode() {
  const int min_window_count = new_mode_count_ > 0 ? schedule_.windows_per_new_mode
                                                   : schedule_.min_windows_before_first_mode;
  if ((stage_ == Stage::coarse_adaptation && window_index_ < min_window_count) ||
      new_mode_count_ == schedule_.max_new_mode_count || !findings_.basins.empty() ||
      get_posterior_adapter().get_independence_acceptance() <
          schedule_.min_acceptance_for_mode_search) {
    return false;
  }
  const std::optional<ModeCandidate> mode = find_mode_candidate(chains_);
  if (!mode ||
      lies_beyond_cancellation(context_.model, chains_.storage.get_point(mode->level, mode->chain),
                               chains_.storage.get_point(mode->level, mode->chain == 0 ? 1 : 0)))
    return false;
  ++new_mode_count_;
  ChainStorage& storage = chains_.storage;
  for (int level = mode->level; level < storage.level_count; ++level) {
    for (int chain = new_mode_count_; chain < storage.chain_count;
         chain += schedule_.new_mode_chain_stride)
      storage.copy_chain(mode->level, mode->chain, level, chain);
  }
  chains_.invalidate_proposal_states();
  return true;
}

void Warmup::replace_outliers() {
  const bool may_replace = config_.is_adaptive && !config_.is_tempered && new_mode_count_ == 0 &&
                           findings_.basins.empty() &&
                           window_index_ >= schedule_.min_windows_before_outlier_replacement;
  if (may_replace && replace_outlier_chains(chains_.storage)) restart_history();
}

void Warmup::restart_history() {
  for (auto [index, level] : std::views::enumerate(levels_)) {
    level.history.clear_snapshots();
    level.history.add_snapshot(chains_, index);
  }
}

/// The chains of the remaining shares stay in `findings_.basins`.
void Warmup::populate_basins(std::vector<WeighedBasin> basins, int share_count) {
  for (WeighedBasin& basin : basins) {
    apply_reference_density(basin.draws, chains_.reference);
    findings_.basins.push_back(basin);
  }
  if (findings_.basins.size() == 1) findings_.basins.clear();
  move_chains_to_basins(chains_.storage, basins, share_count);
  chains_.invalidate_proposal_states();
}

SampleSet Warmup::collect_recent_samples() const {
  SampleSet samples =
      levels_.back().history.collect_samples(segments_per_window, periodic_centres_).training;
  // A very short warm-up has no snapshot.
  return samples.count > 0 ? samples
                           : chains_.collect_samples(chains_.storage.get_posterior_level());
}

/// Tests the basins of the search that were not seeded. Each is tested only once.
BasinCoverage Warmup::check_search_basins() {
  const std::vector<WeighedBasin> candidates = std::exchange(findings_.search.other_basins, {});
  if (candidates.empty()) return {};
  return check_basin_coverage(candidates, collect_recent_samples(),
                              get_if<TransportMixture>(chains_.proposals.back()), context_.model,
                              periodic_centres_);
}

/// Moves chains to the basins that they have not found, and returns true if there were any.
bool Warmup::populate_missed_basins() {
  BasinCoverage coverage = check_search_basins();
  std::vector<WeighedBasin>& missed = coverage.missed_basins;
  if (missed.empty()) return false;
  // Where the search has not found every basin, the chains will not have either.
  if (!findings_.search.is_complete) {
    const int max_count = schedule_.mode_search.max_basin_count;
    if (estimate_omitted_mass(coverage, max_count) > schedule_.max_omitted_mass)
      findings_.missed_peak = missed.front().peak;
    missed.resize(std::min<std::size_t>(missed.size(), max_count));
  }
  if (coverage.are_chains_negligible) {
    findings_.basins.clear();
  } else if (findings_.basins.empty()) {
    if (auto own = fit_basin(collect_recent_samples())) findings_.basins = {std::move(*own)};
  }
  const auto share_count = static_cast<int>(missed.size() + findings_.basins.size());
  populate_basins(std::move(missed), share_count);
  restart_history();
  if (findings_.basins.empty()) new_mode_count_ = std::max(new_mode_count_, 1);
  return true;
}

std::optional<Segment> Warmup::finish_window() {
  ++window_index_;
  findings_.unbounded_coordinate = find_unbounded_coordinate(chains_.storage, context_);
  if (must_end_early()) return freeze_proposals();

  if (config_.is_adaptive && replace_chains_in_false_modes(chains_.storage, context_.model))
    restart_history();
  if (populate_new_mode()) {
    enter_stage(Stage::coarse_adaptation);
  } else if (stage_ == Stage::coarse_adaptation) {
    replace_outliers();
    monitor_.observe(chains_.storage, step_count_);
    findings_.is_stationary = monitor_.get_pass_count() > 0;
    const bool is_complete = is_coarse_adaptation_complete();
    // A fixed warm-up needs steps left to adapt to a missed basin.
    const bool is_check_due = is_complete || (config_.warmup && 2 * step_count_ > *config_.warmup);
    if (is_check_due && populate_missed_basins()) {
      enter_stage(Stage::coarse_adaptation);
    } else if (is_complete) {
      if (!config_.is_adaptive) return freeze_proposals();
      enter_stage(Stage::final_adaptation);
    }
  } else if (!config_.warmup && window_index_ >= schedule_.final_window_count) {
    return freeze_proposals();
  }
  return begin_window();
}

std::optional<Segment> Warmup::freeze_proposals() {
  if (config_.is_adaptive) {
    for (int level = 0; level < chains_.get_level_count(); ++level) {
      levels_[level].adapter->freeze(get_adapted_level(level));
      end_scale_search(chains_, level);
    }
    if (const BasinCoverage coverage = check_search_basins(); !coverage.missed_basins.empty())
      findings_.missed_peak = coverage.missed_basins.front().peak;
    const bool has_few_chains = config_.chain_count < schedule_.min_chains_for_funnel_test;
    const SampleSet samples = collect_recent_samples();
    findings_.funnel.observe_peak(samples, findings_.search.max_log_density,
                                  findings_.search.pole_coordinate);
    findings_.funnel.observe(
        samples, chains_.proposals.back(),
        schedule_.funnel_weight * (has_few_chains ? schedule_.funnel_factor : 1));
  }
  chains_.invalidate_proposal_states();
  levels_.clear();
  periodic_centres_.clear();
  monitor_ = {};

  std::optional<ChainSet> tail_check_chains =
      config_.is_tempered ? std::nullopt
                          : make_tail_check_chains(chains_, schedule_.tail_check_chain_count);
  if (!tail_check_chains) return clone_superchains();
  enter_stage(Stage::tail_check);
  tail_check_chains_ = std::move(*tail_check_chains);
  return Segment{.step_count = 1};
}

std::optional<Segment> Warmup::clone_superchains() {
  const ChainStorage& storage = chains_.storage;
  const SuperchainLayout superchains =
      make_superchain_layout(config_.chain_count, storage.chain_count);
  std::vector<int> sources = list_indices(superchains.superchain_count);
  // A chain that has long been unable to move may be the only one in some mode. As a superchain it
  // either escapes or fails the diagnostics, whereas dropping it would hide the mode.
  const auto holding_times =
      storage.get_row(storage.get_posterior_level(), kernels::holding_time_row);
  const auto slowest =
      static_cast<int>(std::ranges::max_element(holding_times) - holding_times.begin());
  if (slowest >= superchains.superchain_count &&
      holding_times[slowest] > schedule_.stuck_fraction * step_count_)
    sources.front() = slowest;
  clone_chains(chains_, list_indices(storage.level_count), sources, superchains,
               config_.chain_count);

  const bool has_clones = superchains.chains_per_superchain > 1;
  enter_stage(has_clones && !config_.warmup ? Stage::superchain_mixing : Stage::decorrelation);
  u64 step_count = has_clones ? schedule_.first_mixing_steps : schedule_.decorrelation_steps;
  if (config_.warmup) {
    step_count = *config_.warmup - step_count_;
    if (must_end_early()) step_count = std::min(step_count, schedule_.max_steps_after_truncation);
  }
  return step_count > 0 ? std::optional(Segment{.step_count = step_count}) : std::nullopt;
}

/// Doubles the steps since cloning until the superchains agree, and then once more.
std::optional<Segment> Warmup::plan_mixing() {
  const u64 mixed_steps = step_count_ - stage_start_;
  const u64 limit =
      WarmupSchedule::scale_step_limit(schedule_.mixing_step_limit, chains_.storage.dimension);
  if (must_end_early() || mixed_steps >= limit) return std::nullopt;
  if (!superchains_differ(chains_)) stage_ = Stage::decorrelation;
  return Segment{.step_count = mixed_steps};
}

std::string describe_short_warmup(const RunConfig& config, int dimension) {
  if (!config.is_adaptive || !config.warmup) return {};
  return get_method_info(config.method)
      .make_adapter()
      ->describe_short_warmup(*config.warmup, dimension);
}

}  // namespace hastings
