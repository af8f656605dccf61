#include "host/sampler/state_machine.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <hastings/error.hpp>

#include "host/adaptation/improper_density.hpp"
#include "host/diagnostics/convergence.hpp"
#include "host/diagnostics/density_faults.hpp"
#include "host/diagnostics/precision.hpp"
#include "host/sampler/configuration.hpp"
#include "host/support/profile_range.hpp"

namespace hastings {
namespace {

constexpr u64 pilot_draw_count = 256;
constexpr u64 traced_chain_count = 4;
/// Bounds the memory of one task's draw buffers.
constexpr u64 max_buffered_values = u64{1} << 20;
/// Engines count a task's draws in 32 bits.
constexpr u64 max_draws_per_task = u64{1} << 31;

}  // namespace

void SamplerStateMachine::start() {
  initializer_.begin();
  segment_ = {.step_count = 1};
}

bool SamplerStateMachine::is_finished() const {
  const std::optional<u64>& steps = context_.config.steps;
  return is_sampling() && (steps ? statistics_.step_count >= *steps : final_result_.has_value());
}

ChainSet& SamplerStateMachine::get_active_chains() {
  if (stage_ == Stage::mode_search) {
    if (!searcher_) searcher_.emplace(context_, chains_.storage);
    return searcher_->get_batch();
  }
  return stage_ == Stage::pilot ? pilot_chains_ : warmup_.get_active_chains();
}

void SamplerStateMachine::truncate_warmup() {
  if (stage_ == Stage::mode_search) begin_warmup({});
  if (stage_ == Stage::warmup) warmup_.truncate(segment_);
}

Thinning SamplerStateMachine::get_trace_thinning() const {
  const u64 chain_count = std::min<u64>(traced_chain_count, context_.config.chain_count);
  return {context_.config.is_grouped ? 0 : 2 * Thinning::min_draws_per_chain * chain_count,
          chain_count};
}

/// Sampling pauses at each check, at each observation of the modes, and at each power of two, where
/// the statistics take a snapshot.
u64 SamplerStateMachine::count_steps_to_decision() const {
  if (!is_sampling()) return segment_.step_count - segment_.completed_step_count;
  const RunConfig& config = context_.config;
  u64 draw_count =
      std::min(std::bit_ceil(statistics_.draw_count + 1),
               modes_.get_next_observation(statistics_.draw_count, config.chain_count));
  if (next_check_ > statistics_.draw_count && !config.steps)
    draw_count = std::min(draw_count, next_check_);
  u64 end = draw_count * config.thin;
  if (config.steps && *config.steps > statistics_.step_count) end = std::min(end, *config.steps);
  return end - statistics_.step_count;
}

Task SamplerStateMachine::plan_next_task(u64 max_step_count, const DrawSelection& local_selection) {
  const RunConfig& config = context_.config;
  ChainSet& chains = get_active_chains();
  Task task;
  task.storage = &chains.storage;
  task.data = &context_.model.data;
  task.proposals = chains.proposals;
  task.betas = chains.betas;
  if (segment_.swaps_replicas) task.log_likelihood_offsets = chains.log_likelihood_offsets;
  task.reference = chains.reference;
  task.first_population = context_.first_population;
  task.chain_count = chains.storage.chain_count;
  task.steps.first_step = step_index_;

  const u64 steps_to_decision = count_steps_to_decision();
  u64 step_count = std::min({max_step_count, steps_to_decision,
                             StepRange::max_step_count - step_index_ % StepRange::max_step_count});
  const auto retain_every = [&](u64 thin, u64 previous_step_count) {
    task.steps.thin = thin;
    task.steps.first_retained = step_index_ + thin - 1 - previous_step_count % thin;
    task.previous_draw_count = previous_step_count / thin;
  };
  if (is_sampling()) {
    retain_every(config.thin, statistics_.step_count);
    task.accumulators = &statistics_.accumulators;
    task.global_draws.selection = statistics_.select_draws(context_);
    task.local_draws.selection = local_selection;
    step_count = std::min(step_count,
                          std::max<u64>(1, max_draws_per_task / config.chain_count) * config.thin);
  } else if (stage_ == Stage::pilot) {
    retain_every(1, segment_.completed_step_count);
    task.global_draws.selection = {pilot_draw_count, 1};
  } else if (stage_ == Stage::warmup && &chains == &chains_ && !config.is_grouped) {
    const u64 previous_step_count = warmup_.get_step_count() + segment_.completed_step_count;
    const DrawSelection traced = get_trace_thinning().get_selection(previous_step_count + 1);
    step_count =
        std::min(step_count, std::max(previous_step_count, 2 * Thinning::min_draws_per_chain));
    retain_every(traced.stride, previous_step_count);
    task.global_draws.selection = {traced.chain_count, 1};
  }

  for (const auto [chain_count, stride] :
       {task.global_draws.selection, task.local_draws.selection}) {
    if (chain_count == 0) continue;
    const u64 max_draw_count = std::max<u64>(
        1, max_buffered_values / (chain_count * (context_.model.layout.reported_count + 1)));
    if (step_count / task.steps.thin / stride >= max_draw_count)
      step_count = max_draw_count * stride * task.steps.thin;
  }
  task.steps.step_count = static_cast<int>(step_count);
  task.needs_all_chains = step_count == steps_to_decision || step_count == 0;
  return task;
}

/// A fault such as an index error makes the log density +infinity. A chain never leaves such a
/// point.
void SamplerStateMachine::check_for_model_faults(const ChainStorage& storage) const {
  for (int level = 0; level < storage.level_count; ++level) {
    const auto priors = storage.get_row(level, kernels::prior_row);
    const auto likelihoods = storage.get_row(level, kernels::likelihood_row);
    for (int chain = 0; chain < storage.chain_count; ++chain) {
      if (priors[chain] != infinity && likelihoods[chain] != infinity) continue;
      const InspectedPoint point = context_.model.inspect_point(storage.get_point(level, chain));
      const std::string location = context_.model.format_point(point);
      if (!point.error_message.empty())
        throw ModelError(std::format("at {}, {}", location, point.error_message));
      throw make_infinite_density_error(location);
    }
  }
}

void SamplerStateMachine::process_task_result(const Task& task) {
  if (stage_ == Stage::mode_search) {
    finish_search_batch();
    return;
  }
  check_for_model_faults(*task.storage);
  step_index_ += task.steps.step_count;
  if (is_sampling()) {
    final_result_.reset();
    statistics_.add(context_, chains_, task);
    modes_.observe(context_, chains_, statistics_.draw_count);
    if (task.needs_all_chains && statistics_.draw_count >= next_check_ && !context_.config.steps)
      check_stop_condition();
    return;
  }
  if (stage_ == Stage::pilot) {
    pilot_draws_.add({keep_all, pilot_draw_count}, task.global_draws.draws);
  } else if (task.global_draws.draws.size() > 0) {
    Draws traced = task.global_draws.draws;
    for (std::int64_t& number : traced.steps) number *= static_cast<std::int64_t>(task.steps.thin);
    warmup_trace_.add(get_trace_thinning(), traced);
  }
  segment_.accepted_counts.resize(task.counts.size());
  for (std::size_t level = 0; level < task.counts.size(); ++level)
    segment_.accepted_counts[level] += task.counts[level].accepted_count;
  segment_.nan_count += task.counts.back().nan_count;
  segment_.completed_step_count += task.steps.step_count;
  if (segment_.completed_step_count == segment_.step_count) finish_segment();
}

void SamplerStateMachine::finish_segment() {
  if (stage_ == Stage::warmup) {
    start_segment(warmup_.finish_segment(segment_));
  } else if (stage_ == Stage::pilot) {
    begin_sampling();
  } else if (!initializer_.validate_points()) {
    segment_ = {.step_count = 1};
  } else if (searches_for_modes(context_)) {
    stage_ = Stage::mode_search;
    segment_ = {.step_count = 1};
  } else {
    begin_warmup({});
  }
}

/// The search's steps only evaluate points, so they advance neither the segment nor the step index.
void SamplerStateMachine::finish_search_batch() {
  const ProfileRange range("search for modes");
  if (auto search = searcher_.value().finish_batch()) begin_warmup(std::move(*search));
}

void SamplerStateMachine::begin_warmup(ModeSearchResult search) {
  searcher_.reset();
  std::optional<int> improper_prior_coordinate;
  if (context_.config.is_tempered) {
    std::vector<double> point = chains_.storage.get_point(0, 0);
    if (context_.model.layout.is_constrained_space)
      point =
          unconstrained_.inspect_point(std::vector<double>(unconstrained_.layout.dimension), point)
              .coordinates;
    improper_prior_coordinate = find_improper_prior(unconstrained_, point);
  }
  stage_ = Stage::warmup;
  start_segment(warmup_.begin(std::move(search), improper_prior_coordinate));
}

/// Starts warm-up's next `segment`, or the pilot if warm-up is complete.
void SamplerStateMachine::start_segment(const std::optional<Segment>& segment) {
  if (segment) {
    segment_ = *segment;
  } else {
    begin_pilot();
  }
}

void SamplerStateMachine::begin_pilot() {
  constexpr int default_chain_count = 64;
  const bool is_grouped = context_.config.is_grouped;
  stage_ = Stage::pilot;
  // Evenly spaced chains come from many superchains. They repeat if there are too few.
  std::vector<int> sources(is_grouped ? min_chains_for_nested_rhat : default_chain_count);
  for (std::size_t i = 0; i < sources.size(); ++i)
    sources[i] = static_cast<int>(i * chains_.storage.chain_count / sources.size());
  pilot_chains_ = chains_.copy_posterior_chains(sources);
  segment_ = {.step_count = is_grouped ? 1 : pilot_draw_count / sources.size()};
}

void SamplerStateMachine::begin_sampling() {
  const RunConfig& config = context_.config;
  const WarmupFindings& findings = warmup_.get_findings();
  const Draws draws = pilot_draws_.get_draws(1);
  if (config.is_single_precision && !findings.unbounded_coordinate)
    check_single_precision(context_, pilot_chains_.storage, draws);
  // An overflow next to real mass is an error, which should come before any draw is stored.
  if (segment_.nan_count > 0) find_density_fault(context_, chains_.storage, true);
  statistics_.begin(context_, draws);
  statistics_.funnel = findings.funnel;
  modes_.begin(context_, findings.basins);
  pilot_chains_ = {};
  pilot_draws_ = {};

  ChainStorage& storage = chains_.storage;
  for (const StateRow row :
       {kernels::holding_time_row, kernels::max_holding_time_row, kernels::swap_count_row,
        kernels::round_trip_count_row, kernels::importance_weight_sum_row}) {
    storage.fill_row(row, 0);
  }
  // Each level's offset is the largest log likelihood on the next level.
  for (auto [level, offset] : std::views::enumerate(chains_.log_likelihood_offsets)) {
    const int next_level = std::min<int>(level + 1, storage.get_posterior_level());
    offset = std::ranges::fold_left(storage.get_row(next_level, kernels::likelihood_row), -infinity,
                                    [](double a, double b) { return std::fmax(a, b); });
  }
  stage_ = Stage::sampling;
  segment_ = {};
  next_check_ = get_first_check();
}

u64 SamplerStateMachine::get_first_check() const {
  constexpr u64 min_draws_before_check = 16;
  const RunConfig& config = context_.config;
  return config.is_grouped ? config.group_draw_count
                           : std::max(min_draws_before_check,
                                      get_min_sampling_steps(warmup_.get_findings()) / config.thin);
}

void SamplerStateMachine::recheck_stop_condition() {
  const u64 draw_count = statistics_.draw_count;
  if (is_sampling() && !context_.config.steps && draw_count > 0 &&
      (draw_count == last_check_ || draw_count >= next_check_)) {
    check_stop_condition();
  }
}

/// Checks are at fixed draw counts, so the length of a run depends only on its draws.
void SamplerStateMachine::check_stop_condition() {
  const ProfileRange range("diagnose");
  const RunConfig& config = context_.config;
  last_check_ = statistics_.draw_count;
  const bool is_out_of_budget = statistics_.step_count >= config.step_budget;
  const auto schedule_next_check = [&](u64 growth_divisor) {
    next_check_ = last_check_ + std::max<u64>(1, last_check_ / growth_divisor);
    if (!is_out_of_budget)
      next_check_ = std::min(next_check_, (config.step_budget + config.thin - 1) / config.thin);
  };
  schedule_next_check(config.is_grouped ? 4 : 12);
  min_ess_ = compute_min_ess({context_, chains_, statistics_});
  const bool must_stop = is_out_of_budget || warmup_.get_findings().unbounded_coordinate ||
                         statistics_.accepted_count == 0;
  // The first check always runs the diagnostics, since some failures make further steps useless.
  const bool is_below_target = min_ess_ < config.target_ess && !must_stop;
  if (is_below_target && (config.is_grouped || last_check_ != get_first_check())) return;

  Result result = build_result(false);
  const auto is_final = [&](DiagnosticCode code) {
    return is_permanent_failure(code) && !(is_below_target && code == DiagnosticCode::funnel);
  };
  if ((result.converged && !is_below_target) || must_stop ||
      std::ranges::any_of(result.diagnostics, is_final, &Diagnostic::code)) {
    final_result_ = std::move(result);
  } else if (!is_below_target) {
    schedule_next_check(2);
  }
}

Result SamplerStateMachine::get_result() const {
  return final_result_ ? *final_result_ : build_result(!is_finished());
}

Result SamplerStateMachine::build_result(bool is_stopped_early) const {
  const ProfileRange range("summarise");
  const RunConfig& config = context_.config;
  const DiagnosticInputs inputs{context_, chains_, statistics_};
  Result result = make_empty_result(config, context_.model.layout);
  result.warmup = warmup_.get_step_count();
  result.steps = statistics_.step_count;
  result.proposals = statistics_.step_count * config.chain_count;
  result.nan_rejections = statistics_.nan_count;
  result.acceptance_rate =
      static_cast<double>(statistics_.accepted_count) / static_cast<double>(result.proposals);
  result.seconds.fitting = warmup_.get_fitting_seconds();
  result.summaries = summarise_quantities(inputs);
  if (config.is_tempered) result.tempering = summarise_tempering(inputs);
  if (const u64 start_count = warmup_.get_findings().search.start_count; start_count > 0) {
    result.mode_search = {mode_search_radius, start_count};
    result.modes = modes_.summarise(result.summaries);
  }
  check_convergence(inputs, warmup_.get_findings(), is_stopped_early, result);

  result.warmup_trace = warmup_trace_.get_draws(1);
  const u64 warmup_end =
      warmup_.get_step_count() + (stage_ == Stage::warmup ? segment_.completed_step_count : 0);
  for (std::int64_t& step : result.warmup_trace.steps)
    step -= static_cast<std::int64_t>(warmup_end);
  return result;
}

}  // namespace hastings
