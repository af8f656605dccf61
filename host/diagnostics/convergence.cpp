#include "host/diagnostics/convergence.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <string>
#include <vector>

#include "host/adaptation/adapters/transport_mixture.hpp"
#include "host/adaptation/improper_density.hpp"
#include "host/adaptation/outliers.hpp"
#include "host/diagnostics/density_faults.hpp"
#include "host/diagnostics/diagnostic.hpp"
#include "host/diagnostics/stuck_chains.hpp"
#include "host/statistics/statistics.hpp"
#include "host/statistics/summary.hpp"
#include "host/support/format.hpp"
#include "host/support/parallel.hpp"

namespace hastings {
namespace {

/// The probability that one hypothesis test fails a converged run, over all its quantities.
constexpr double false_alarm_probability = 2e-4;

using QuantityNames = std::vector<std::string>;

std::string format_names(const QuantityNames& names) {
  constexpr std::size_t max_shown_count = 4;
  if (names.size() <= max_shown_count) return join(names, ", ");
  return std::format("{} and {} more", join(names | std::views::take(max_shown_count), ", "),
                     names.size() - max_shown_count);
}

void clear_errors(Summary& summary) {
  summary.ess = summary.ess_tail = summary.mcse_mean = undefined;
  summary.mcse_q05 = summary.mcse_q50 = summary.mcse_q95 = undefined;
}

class ConvergenceChecker {
 public:
  ConvergenceChecker(const DiagnosticInputs& inputs, const WarmupFindings& findings,
                     bool is_stopped_early, Result& result)
      : inputs_(inputs),
        is_stopped_early_(is_stopped_early),
        config_(inputs.context.config),
        layout_(inputs.context.model.layout),
        findings_(findings),
        result_(result) {}

  std::vector<Diagnostic> run_checks() && {
    if (inputs_.statistics.draw_count == 0) {
      return {{no_draws, {}, "The run stopped before any draw was kept. Allow it more time."}};
    }
    // Each of these failures invalidates the statistics that the later checks use.
    check_improper_density();
    if (!has_failure()) check_density();
    if (!has_failure()) check_movement();
    if (!has_failure()) check_missed_basin();
    if (!has_failure()) {
      check_holding_times();
      check_mixing();
      check_min_ess();
      if (result_.tempering) check_tempering(*result_.tempering);
      check_funnel();
    }
    // These do not affect convergence.
    check_prior();
    check_nan_densities();
    check_heavy_tails();
    check_finite_reports();
    if (!has_failure()) check_target_ess();
    return std::move(diagnostics_);
  }

 private:
  using enum DiagnosticCode;

  template <class... Arguments>
  void add_diagnostic(DiagnosticCode code, const QuantityNames& quantities,
                      std::format_string<Arguments...> format, Arguments&&... arguments) {
    diagnostics_.push_back(
        {code, quantities, std::format(format, std::forward<Arguments>(arguments)...)});
  }

  [[nodiscard]] bool has_failure() const {
    return std::ranges::any_of(diagnostics_, is_failure, &Diagnostic::code);
  }

  /// Returns the names of the quantities for which `predicate(index, summary)` is true. The calls
  /// are concurrent.
  template <class Predicate>
  [[nodiscard]] QuantityNames find_quantities(const Predicate& predicate) const {
    std::vector<char> matches(layout_.reported_count);
    parallel_for(matches.size(), inputs_.context.thread_count, [&](std::size_t q, int /*thread*/) {
      matches[q] = predicate(static_cast<int>(q), result_.summaries[q]);
    });
    QuantityNames names;
    for (int q = 0; q < layout_.reported_count; ++q) {
      if (matches[q] != 0) names.push_back(result_.summaries[q].name);
    }
    return names;
  }

  [[nodiscard]] std::string describe_point(int level, int chain) const {
    const BoundModel& model = inputs_.context.model;
    return model.format_point(model.inspect_point(inputs_.chains.storage.get_point(level, chain)));
  }

  /// Names the cause of poor mixing that warm-up's findings support.
  [[nodiscard]] std::string get_advice() const {
    constexpr int min_large_dimension = 30;
    if (!findings_.search.is_complete) return get_many_modes_advice();
    if (is_stopped_early_) return "The run was stopped early; allow it more time.";
    if (findings_.is_truncated)
      return "--max-seconds shortened warm-up, which `resume` does not repeat; start a new run "
             "with more time.";
    if (config_.scale) return "Run longer, or drop --scale so that the proposal is fitted.";
    if (result_.modes.size() > 1 && !config_.is_tempered) {
      return std::format("The chains rarely cross between the {} modes; {}.", result_.modes.size(),
                         config_.method == Method::automatic ? "try --temper"
                                                             : "use --proposal auto, or --temper");
    }
    if (config_.steps || config_.warmup)
      return "Run longer, or drop --steps and --warmup so that the run chooses its length.";
    if (inputs_.statistics.funnel.has_spike())
      return "The density has a narrow spike, as a centred hierarchy does; write that in "
             "non-centred form.";
    if (!result_.mode_search && !config_.is_tempered && layout_.dimension < min_large_dimension)
      return "If the posterior has separate modes, try --temper; otherwise set a longer run with "
             "--steps.";
    if (layout_.dimension >= min_large_dimension) {
      return std::format(
          "In {} dimensions the chains mix slowly; set a longer run with --steps and --warmup.",
          layout_.dimension);
    }
    return "The proposal fits the posterior's shape poorly. Reparameterise the model so that the "
           "posterior is nearer to normal, or set a longer run with --steps.";
  }

  [[nodiscard]] std::string get_many_modes_advice() const {
    return std::format(
        "The posterior has too many separate modes to find and weigh them all. If they differ only "
        "in "
        "their labels, declare one vector as `ordered`. Otherwise narrow the priors{} give the "
        "main "
        "mode with --init.",
        config_.is_tempered ? ", or" : ", try --temper, or");
  }

  void check_improper_density() {
    const std::optional<int> coordinate =
        find_unbounded_coordinate(inputs_.chains.storage, inputs_.context).or_else([&] {
          return findings_.unbounded_coordinate;
        });
    if (!coordinate || has_absorbed_terms(inputs_.chains.storage)) return;
    const std::string name = layout_.get_coordinate_name(*coordinate);
    add_diagnostic(
        improper_density, {name},
        "{} drifts to the limits of floating point, so the density looks improper. Give it a "
        "proper prior, or bounds.",
        name);
    for (Summary& summary : result_.summaries) clear_errors(summary);
    if (result_.tempering)
      result_.tempering->log_evidence = result_.tempering->log_evidence_se = undefined;
  }

  void check_density() {
    if (auto fault =
            find_density_fault(inputs_.context, inputs_.chains.storage, result_.nan_rejections > 0))
      diagnostics_.push_back(std::move(*fault));
  }

  void check_missed_basin() {
    if (findings_.missed_peak.empty()) return;
    const BoundModel& model = inputs_.context.model;
    const std::string location = model.format_point(model.inspect_point(findings_.missed_peak));
    if (findings_.search.is_complete) {
      add_diagnostic(missed_mode, {},
                     "Warm-up ended before the chains had reached a mode near {}. Allow a longer "
                     "warm-up.",
                     location);
      return;
    }
    add_diagnostic(too_many_modes, {}, "The chains missed a mode near {}. {}", location,
                   get_many_modes_advice());
  }

  void check_prior() {
    if (!result_.tempering) return;
    if (findings_.improper_prior_coordinate) {
      const std::string name = layout_.get_coordinate_name(*findings_.improper_prior_coordinate);
      add_diagnostic(
          improper_prior, {name},
          "The prior of {} is improper, so there is no evidence. For one, give it a proper "
          "prior with m.prior(...), or bound it with between(a, b).",
          name);
    } else if (const auto name = find_prior_out_of_range(inputs_.context, inputs_.chains.storage)) {
      add_diagnostic(
          prior_out_of_range, {*name},
          "The prior of {} has mass beyond what floating point can represent, so the evidence "
          "cannot be computed. For one, give it a narrower prior.",
          *name);
    } else {
      return;
    }
    result_.tempering->log_evidence = result_.tempering->log_evidence_se = undefined;
  }

  /// Chains that never accept can have a positive sd, because their initial points differ.
  void check_movement() {
    const bool has_accepted = inputs_.statistics.accepted_count > 0;
    const QuantityNames names = find_quantities([&](int q, const Summary& summary) {
      if (q >= layout_.parameter_count) return false;
      return !has_accepted ||
             (summary.sd == 0 && !layout_.get_quantity_entry(q).variable.is_integer &&
              layout_.get_quantity_entry(q).get_coordinate_count() > 0);
    });
    if (names.empty()) return;
    add_diagnostic(
        no_movement, names, "The chains are stuck: {} never moved. {}", format_names(names),
        config_.scale ? "Use a smaller --scale, or drop it so that the proposal is fitted."
                      : get_advice());
    for (Summary& summary : result_.summaries) {
      clear_errors(summary);
      summary.rhat = undefined;
    }
  }

  void check_funnel() {
    const FunnelDetector& detector = inputs_.statistics.funnel;
    // A chain in the neck shows that it has mass, of which the chains reach only a part.
    const std::optional<int> coordinate =
        detector.has_funnel(layout_) ? detector.get_coordinate()
                                     : detector.find_point_in_spike(inputs_.chains.collect_samples(
                                           inputs_.chains.storage.get_posterior_level()));
    if (!coordinate) return;
    // Chains that have not mixed give the same statistics, which the search for modes tells apart.
    const bool is_confirmed = detector.has_spike() || !result_.mode_search;
    if (!is_confirmed && has_failure()) return;
    const std::string name = layout_.get_coordinate_name(*coordinate);
    add_diagnostic(
        funnel, {name},
        "The posterior narrows to a spike or a funnel along {} that the chains undersample, so the "
        "estimates are biased. {}",
        name,
        is_confirmed ? "Write a hierarchy in non-centred form, as theta = mu + tau * z with z "
                       "standard normal; for a narrow mode, try --temper."
                     : "Try --temper.");
    // The cause comes before its symptoms.
    std::ranges::rotate(diagnostics_, diagnostics_.end() - 1);
  }

  void check_holding_times() {
    const std::optional<StuckChains> stuck = find_stuck_chains(inputs_, result_);
    if (!stuck) return;
    const ChainStorage& storage = inputs_.chains.storage;
    add_diagnostic(long_holding_time, {},
                   "{} of {} chains were stuck for much of the run: chain {} for {} of {} steps, "
                   "ending at {}. {}",
                   stuck->count, storage.chain_count, stuck->worst_chain,
                   format_number(stuck->max_holding_time), inputs_.statistics.step_count,
                   describe_point(storage.get_posterior_level(), stuck->worst_chain), get_advice());
  }

  void check_mixing() {
    if (config_.chain_count < min_chains_for_nested_rhat) {
      check_split_rhat();
      return;
    }
    check_nested_rhat();
    check_drift();
    if (inputs_.chains.superchains.chains_per_superchain == 1) check_independent_chains();
  }

  void check_split_rhat() {
    constexpr double max_split_rhat = 1.05;
    const QuantityNames names = find_quantities(
        [&](int /*q*/, const Summary& summary) { return summary.rhat > max_split_rhat; });
    if (names.empty()) return;
    add_diagnostic(split_rhat, names, "The chains disagree on {} (split R-hat above {}). {}",
                   format_names(names), format_number(max_split_rhat), get_advice());
  }

  void check_nested_rhat() {
    const QuantityNames names = find_quantities([&](int q, const Summary& summary) {
      const auto differs = [&](kernels::MomentRow row) {
        return has_superchain_effect(compute_chain_means(inputs_, q, row),
                                     inputs_.chains.superchains, 2 * layout_.reported_count,
                                     false_alarm_probability);
      };
      return summary.ess > 0 && (differs(kernels::sum_row) || differs(kernels::square_sum_row));
    });
    if (names.empty()) return;
    add_diagnostic(nested_rhat, names,
                   "Chains that started apart still disagree on {} (nested R-hat). {}",
                   format_names(names), get_advice());
  }

  void check_drift() {
    const QuantityNames names = find_quantities(
        [&](int q, const Summary& summary) { return summary.ess > 0 && has_drift(q); });
    if (names.empty()) return;
    add_diagnostic(drift, names, "{} still drifted after warm-up. {}", format_names(names),
                   get_advice());
  }

  /// Returns true if the first or second moment of `quantity` differs significantly between each
  /// chain's early draws and its later draws.
  [[nodiscard]] bool has_drift(int quantity) const {
    const SamplingStatistics& statistics = inputs_.statistics;
    const MomentSnapshot& early = statistics.early;
    if (early.draw_count == 0) return false;
    const int chain_count = std::min(config_.chain_count, MomentSnapshot::max_chain_count);
    // There are two two-sided tests per quantity. The factor raises the threshold most for few
    // chains, whose standard error is noisiest.
    const double critical_z =
        compute_upper_normal_quantile(false_alarm_probability / (4 * layout_.reported_count)) *
        (1.1 + 10.0 / chain_count);
    for (const int row : {kernels::sum_row, kernels::square_sum_row}) {
      const auto sums = statistics.accumulators.get_moments(quantity, row, chain_count);
      const double* early_sums =
          &early.sums[static_cast<std::size_t>(2 * quantity + row) * chain_count];
      std::vector<double> changes(chain_count);
      for (int chain = 0; chain < chain_count; ++chain) {
        changes[chain] =
            (sums[chain] - early_sums[chain]) / (statistics.draw_count - early.draw_count) -
            early_sums[chain] / early.draw_count;
      }
      const double standard_error =
          std::sqrt(Anova(changes, inputs_.chains.superchains).estimate_variance_of_mean());
      if (standard_error > 0 &&
          std::abs(compute_moments(changes).mean) > critical_z * standard_error)
        return true;
    }
    return false;
  }

  /// With no superchains to compare, each chain must traverse the posterior. If there are too few
  /// draws to measure that, warm-up's stationarity test is used instead.
  void check_independent_chains() {
    constexpr u64 min_draw_count = 16;
    constexpr double min_ess_per_chain = 3;
    if (inputs_.statistics.draw_count < min_draw_count) {
      if (findings_.is_stationary) return;
      add_diagnostic(nonstationary_warmup, {},
                     "The chains were not stationary at the end of warm-up. {}", get_advice());
      return;
    }
    const QuantityNames names = find_quantities([&](int /*q*/, const Summary& summary) {
      return summary.ess < min_ess_per_chain * config_.chain_count;
    });
    if (names.empty()) return;
    add_diagnostic(slow_mixing, names,
                   "The chains disagree on {}: each stays in one part of its range. {}",
                   format_names(names), get_advice());
  }

  void check_min_ess() {
    constexpr double min_ess = 100;
    const bool is_out_of_budget =
        !config_.steps && inputs_.statistics.step_count >= config_.step_budget;
    const double required_ess =
        is_out_of_budget ? config_.target_ess : std::min(config_.target_ess, min_ess);
    const QuantityNames names = find_quantities([&](int q, const Summary& summary) {
      // An sd of NaN fails a parameter, but not a reported value.
      const bool needs_ess = summary.sd > 0 || (q < layout_.parameter_count && summary.sd != 0);
      return needs_ess && !(summary.ess >= required_ess);
    });
    if (names.empty()) return;
    add_diagnostic(
        low_ess, names, "{} did not reach an ESS of {}{}. {}", format_names(names),
        format_number(required_ess),
        is_out_of_budget ? std::format(" within the budget of {} steps", config_.step_budget) : "",
        get_advice());
  }

  void check_tempering(const Tempering& tempering) {
    // Swaps keep a chain in a missed mode moving, so its holding time does not reveal it.
    const auto* mixture = get_if<TransportMixture>(inputs_.chains.proposals.back());
    const bool proposal_fits = mixture != nullptr && mixture->uses_independence_moves();
    if (const auto candidate = proposal_fits ? find_mode_candidate(inputs_.chains) : std::nullopt) {
      add_diagnostic(missed_mode, {},
                     "A chain found a mode that warm-up missed, near {}. Run again with a longer "
                     "--warmup, or more --chains.",
                     describe_point(candidate->level, candidate->chain));
    }
    if (tempering.round_trips < static_cast<u64>(config_.chain_count)) {
      add_diagnostic(few_round_trips, {},
                     "Replicas made only {} round trips between the prior and the posterior, fewer "
                     "than one per chain. {}",
                     tempering.round_trips, get_advice());
    } else if (has_superchain_effect(compute_evidence_errors(inputs_), inputs_.chains.superchains,
                                     1, false_alarm_probability)) {
      add_diagnostic(evidence_disagreement, {},
                     "Chains that started apart still disagree on the evidence. {}", get_advice());
    }
  }

  void check_nan_densities() {
    if (result_.nan_rejections == 0) return;
    add_diagnostic(nan_density, {},
                   "The log density was NaN at {} of {} proposals, which were rejected. If that "
                   "marks a boundary, declare it as the parameter's domain.",
                   result_.nan_rejections, result_.proposals);
  }

  void check_heavy_tails() {
    const QuantityNames names =
        find_quantities([](int /*q*/, const Summary& summary) { return is_heavy_tailed(summary); });
    if (names.empty()) return;
    add_diagnostic(
        heavy_tails, names,
        "The tails of {} are too heavy for the mean and sd to be reliable. Use the quantiles.",
        format_names(names));
  }

  void check_finite_reports() {
    const QuantityNames names = find_quantities([&](int q, const Summary& summary) {
      return q >= layout_.parameter_count && !std::isfinite(summary.mean);
    });
    if (names.empty()) return;
    add_diagnostic(non_finite_report, names,
                   "{} was NaN, infinite or not reported at some draws, so it has no mean.",
                   format_names(names));
  }

  void check_target_ess() {
    constexpr double min_fraction_of_target = 0.8;
    if (config_.steps) return;
    const QuantityNames names = find_quantities([&](int /*q*/, const Summary& summary) {
      return summary.ess < min_fraction_of_target * config_.target_ess;
    });
    if (names.empty()) return;
    double min_ess = undefined;
    for (const Summary& summary : result_.summaries) min_ess = std::fmin(min_ess, summary.ess);
    add_diagnostic(ess_below_target, names,
                   "The run stopped at an ESS of {:.0f}, below the target of {}.", min_ess,
                   format_number(config_.target_ess));
  }

  const DiagnosticInputs& inputs_;
  bool is_stopped_early_;
  const RunConfig& config_;
  const Layout& layout_;
  const WarmupFindings& findings_;
  Result& result_;
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace

void check_convergence(const DiagnosticInputs& inputs, const WarmupFindings& findings,
                       bool is_stopped_early, Result& result) {
  set_diagnostics(result,
                  ConvergenceChecker(inputs, findings, is_stopped_early, result).run_checks());
}

bool is_permanent_failure(DiagnosticCode code) {
  using enum DiagnosticCode;
  return std::ranges::contains(
      std::array{funnel, rough_density, mass_at_bound, nan_region, too_many_modes}, code);
}

u64 get_min_sampling_steps(const WarmupFindings& findings) {
  // Above this tail index, the target has regions that the proposal seldom reaches.
  constexpr double max_tail_index = 0.3;
  constexpr u64 default_step_count = 64;
  constexpr u64 extended_step_count = 512;
  return findings.tail_index > max_tail_index ? extended_step_count : default_step_count;
}

}  // namespace hastings
