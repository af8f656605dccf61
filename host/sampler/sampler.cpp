// Samples one posterior. Between rounds it may report progress, write a checkpoint or stop.
#include <cmath>
#include <format>
#include <hastings/sampler.hpp>

#include "host/checkpoint/run_store.hpp"
#include "host/sampler/driver.hpp"
#include "host/sampler/input_files.hpp"
#include "host/sampler/resource_limits.hpp"
#include "host/sampler/session.hpp"
#include "host/support/profile_range.hpp"

namespace hastings {

class Sampler::Run final : private Job {
 public:
  Run(const Model& model, const Data& data, const Options& options)
      : session_(model, data, options),
        config_(session_.config),
        callbacks_(session_.options.callbacks),
        machine_(session_.make_context(*session_.data, 0, session_.thread_count),
                 session_.bind_unconstrained(*session_.data)),
        driver_(*session_.engine, session_.thread_count),
        thinning_{config_.max_stored_draws, static_cast<u64>(config_.chain_count),
                  !config_.has_default_draw_limit} {
    check_storage_capacity();
    if (options.output && options.output->resume) {
      restore_checkpoint();
      return;
    }
    machine_.start();
    if (!options.output) return;
    // A run that finds no initial points must leave the directory unchanged.
    drive_while([&] { return machine_.is_initializing(); }, [](u64 /*suggested*/) { return 1; });
    open_store();
    save_checkpoint();
  }

  void advance(u64 step_count) {
    const u64 last_step = get_statistics().step_count + step_count;
    run_until([&] { return get_statistics().step_count >= last_step; }, last_step);
    synchronize_states();
  }

  Result run() {
    run_until([&] { return machine_.is_finished(); }, std::numeric_limits<u64>::max());
    synchronize_states();
    if (!store_) return get_result();
    save_checkpoint();
    Result result = get_result();
    const u64 draw_count = get_statistics().draw_count * config_.chain_count;
    const u64 stored_count = store_->publish(result, get_statistics().draw_count);
    if (callbacks_.note && stored_count < draw_count && !keeps_earlier_results())
      callbacks_.note(std::format("{} of the {} draws are stored; --keep changes that",
                                  stored_count, draw_count));
    return result;
  }

  [[nodiscard]] Result get_result() const {
    const auto start = std::chrono::steady_clock::now();
    Result result = machine_.get_result();
    result.interrupted = is_interrupted_;
    result.draws =
        (store_ ? get_statistics().draw_subsample : stored_draws_).get_draws(config_.thin);
    result.seconds.compile = session_.compile_seconds;
    result.seconds.warmup = seconds.warmup;
    result.seconds.sampling = seconds.sampling + get_seconds_since(start);
    return result;
  }

  [[nodiscard]] bool keeps_earlier_results() const {
    return store_ && store_->directory.is_staged();
  }

 private:
  /// Control flags for one round. All ranks use rank 0's step count, deadline and checkpoint flags;
  /// `is_cancelled` is the logical OR over ranks.
  struct ControlFlags {
    u64 step_count;
    bool is_cancelled;
    bool is_past_half_time;
    bool is_past_deadline;
    bool is_checkpoint_due;
  };

  SamplerStateMachine* get_active_machine() override { return is_active_() ? &machine_ : nullptr; }

  [[nodiscard]] DrawSelection select_draws() const override {
    if (callbacks_.draws) return {thinning_.chain_count, 1};
    return thinning_.get_selection(get_statistics().draw_count + 1);
  }

  void finish_task(Draws& draws) override {
    has_unsaved_steps_ = true;
    const auto start = std::chrono::steady_clock::now();
    store_ ? store_->add_draws(draws) : stored_draws_.add(thinning_, draws);
    if (callbacks_.draws && !draws.values.empty()) {
      for (std::int64_t& number : draws.steps) number *= static_cast<std::int64_t>(config_.thin);
      callbacks_.draws(draws);
    }
    if (draws.size() > 0) seconds.sampling += get_seconds_since(start);
    if (callbacks_.progress && start_time_) callbacks_.progress(get_progress(*start_time_));
  }

  void handle_error(const InputError& /*error*/) override {
    // A corrected model could not resume from the checkpoint, which would then block a new run.
    if (store_ && get_statistics().draw_count == 0) store_->directory.discard_failed_run();
    throw;
  }

  [[nodiscard]] const SamplingStatistics& get_statistics() const {
    return machine_.get_statistics();
  }

  /// A run to a target ESS is assumed to need at least that many draws.
  void check_storage_capacity() const {
    const u64 max_draws_per_chain = config_.steps.value_or(config_.step_budget) / config_.thin;
    const double draws_per_chain =
        std::fmin(max_draws_per_chain,
                  config_.steps ? infinity : std::ceil(config_.target_ess / config_.chain_count));
    const double stored_count =
        std::fmin(draws_per_chain * config_.chain_count, config_.max_stored_draws);
    const u64 written_count =
        thinning_.count_selected_before(static_cast<u64>(draws_per_chain) + 1);
    check_draw_storage(session_, stored_count, std::fmax(stored_count, written_count));
  }

  void open_store() {
    store_ = std::make_unique<RunStore>(
        make_run_identity(session_.model.program(), session_.layout, session_.options, config_,
                          session_.data_fingerprint),
        thinning_, session_.layout.reported_count + 1);
    thinning_ = store_->get_thinning();
  }

  void restore_checkpoint() {
    open_store();
    from_document(store_->directory.get_resumed_checkpoint()->read_sampler_state(), machine_);
    store_->truncate_draws(get_statistics().draw_count);
    machine_.recheck_stop_condition();
    seconds = store_->directory.record.seconds;
    if (config_.steps && *config_.steps < get_statistics().step_count) {
      throw InputError(std::format(
          "the run has taken {} steps already; --steps is the new total, so it cannot be {}",
          get_statistics().step_count, *config_.steps));
    }
  }

  /// Call `synchronize_states` first if steps have been taken since the last decision.
  void save_checkpoint() {
    store_->directory.record.seconds = seconds;
    store_->directory.save_checkpoint([&] { return to_document(machine_); });
    has_unsaved_steps_ = false;
  }

  /// Gathers the chains of all processes, by running a task of no steps.
  void synchronize_states() {
    if (session_.processes.size() == 1) return;
    Task task = machine_.plan_next_task(0, {});
    session_.engine->run_tasks({&task, 1});
  }

  bool drive_while(std::function<bool()> is_active, const Driver::BeginRound& begin_round) {
    is_active_ = std::move(is_active);
    Job* job = this;
    return driver_.run_jobs({&job, 1}, begin_round);
  }

  /// Finishes warm-up, and then samples until `is_done`, up to step `last_step` at most.
  void run_until(const std::function<bool()>& is_done, u64 last_step) {
    const auto start_time = start_time_.emplace(std::chrono::steady_clock::now());
    is_interrupted_ = false;
    const auto begin_round = [&](u64 suggested_step_count) -> std::optional<u64> {
      const ControlFlags flags =
          synchronize_flags(suggested_step_count, get_seconds_since(start_time));
      is_interrupted_ = flags.is_cancelled;
      if (flags.is_cancelled || flags.is_past_deadline) return std::nullopt;
      if (flags.is_past_half_time) machine_.truncate_warmup();
      if (flags.is_checkpoint_due && has_unsaved_steps_) {
        synchronize_states();
        save_checkpoint();
      }
      if (!machine_.is_sampling()) return flags.step_count;
      return std::min(flags.step_count, last_step - get_statistics().step_count);
    };
    {
      const ProfileRange range("warm-up");
      if (!drive_while([&] { return !machine_.is_sampling(); }, begin_round)) return;
    }
    const ProfileRange range("sampling");
    drive_while(std::not_fn(is_done), begin_round);
  }

  [[nodiscard]] ControlFlags synchronize_flags(u64 step_count, double elapsed_seconds) const {
    const double time_fraction = elapsed_seconds / session_.options.max_seconds.value_or(infinity);
    const std::vector<ControlFlags> all_flags = session_.processes.gather_values(
        ControlFlags{.step_count = step_count,
                     .is_cancelled = callbacks_.cancelled && callbacks_.cancelled(),
                     .is_past_half_time = time_fraction > 0.5,
                     .is_past_deadline = time_fraction > 1,
                     .is_checkpoint_due = store_ && store_->directory.is_checkpoint_due()});
    ControlFlags flags = all_flags.front();
    flags.is_cancelled = std::ranges::any_of(all_flags, &ControlFlags::is_cancelled);
    return flags;
  }

  [[nodiscard]] Progress get_progress(std::chrono::steady_clock::time_point start_time) const {
    if (!machine_.is_sampling()) return {Phase::warmup, machine_.get_warmup_step_count()};
    Progress progress{Phase::sampling, get_statistics().step_count, machine_.get_min_ess()};
    progress.fraction = config_.steps ? static_cast<double>(progress.steps) / *config_.steps
                                      : progress.ess / config_.target_ess;
    if (progress.fraction > 0 && progress.fraction < 1)
      progress.seconds_left = seconds.sampling * (1 / progress.fraction - 1);
    if (const auto limit = session_.options.max_seconds)
      progress.seconds_left =
          std::fmin(progress.seconds_left, *limit - get_seconds_since(start_time));
    return progress;
  }

  Session session_;
  const RunConfig& config_;
  const Callbacks& callbacks_;
  SamplerStateMachine machine_;
  Driver driver_;
  Thinning thinning_;
  std::unique_ptr<RunStore> store_;  ///< Null without an output directory.
  DrawStore stored_draws_;           ///< Used without an output directory.
  std::function<bool()> is_active_;
  /// When the current call of `run` or `advance` began; unset during construction.
  std::optional<std::chrono::steady_clock::time_point> start_time_;
  bool has_unsaved_steps_ = false;
  bool is_interrupted_ = false;
};

Sampler::Sampler(const Model& model, const Data& data, const Options& options) {
  if (options.output) {
    check_inputs_are_preserved(model, data, *options.output);
    check_directory_is_available(*options.output);
  }
  run_ = std::make_unique<Run>(model, data, options);
}

Sampler::Sampler(Sampler&&) noexcept = default;
Sampler& Sampler::operator=(Sampler&&) noexcept = default;
Sampler::~Sampler() = default;

void Sampler::advance(std::uint64_t steps) { run_->advance(steps); }
Result Sampler::run() { return run_->run(); }
Result Sampler::result() const { return run_->get_result(); }
bool Sampler::keeps_earlier_results() const { return run_->keeps_earlier_results(); }

Result sample(const Model& model, const Data& data, const Options& options) {
  return Sampler(model, data, options).run();
}

}  // namespace hastings
