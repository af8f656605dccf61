// The result of a run. An undefined statistic is NaN.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hastings {

inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// A parameter or a reported value, as the model names it. Each element is one *quantity*.
struct Variable {
  std::string name;
  std::size_t size = 1;
  bool is_vector = false;
  bool is_report = false;
  bool is_integer = false;
};

/// Equal-width bins over [`lower`, `upper`]. `below` and `above` are the fractions of draws outside
/// that range.
struct Histogram {
  double lower = undefined;
  double upper = undefined;
  std::vector<double> shares;  ///< The fraction of all retained draws in each bin.
  double below = 0;
  double above = 0;
};

struct ValueProbability {
  std::int64_t value = 0;
  double probability = 0;
};

/// In the units of the parameter.
struct CircularSummary {
  double mean = undefined;
  double sd = undefined;
  double resultant_length = undefined;
};

/// The statistics of one quantity, over every retained draw of every chain.
struct Summary {
  std::string name;  ///< `mu`, or `theta[0]`.
  double mean = undefined;
  double sd = undefined;
  double q05 = undefined;
  double q50 = undefined;
  double q95 = undefined;
  double mcse_mean = undefined;  ///< Undefined where the tails are too heavy for a mean.
  double mcse_q05 = undefined;
  double mcse_q50 = undefined;
  double mcse_q95 = undefined;
  double ess = undefined;
  double ess_tail = undefined;  ///< The smaller ESS of `q05` and `q95`.
  double rhat = undefined;
  Histogram histogram;
  std::vector<ValueProbability> probabilities;  ///< Of an integer parameter's visited values.
  std::optional<CircularSummary> circular;      ///< Of a periodic parameter.
};

/// Draws of every quantity, in the order of `Result::summaries`, and then of the log density.
struct Draws {
  std::size_t first_chain = 0;
  std::size_t chains = 0;
  std::size_t columns = 0;          ///< The number of quantities, plus one.
  std::vector<std::int64_t> steps;  ///< Per draw: from 1 after warm-up, at most 0 within it.
  std::vector<double> values;       ///< Indexed [draw][chain][column].

  [[nodiscard]] std::size_t size() const { return steps.size(); }
  [[nodiscard]] double operator()(std::size_t draw, std::size_t chain, std::size_t column) const {
    return values[(draw * chains + chain) * columns + column];
  }
};

struct Tempering {
  std::vector<double> betas;       ///< From 0 (the prior) to 1 (the posterior).
  std::vector<double> swap_rates;  ///< Between adjacent temperature levels.
  std::uint64_t round_trips = 0;
  double log_evidence = undefined;
  double log_evidence_se = undefined;
};

/// A region of the posterior around one local maximum of the density.
struct Mode {
  double weight = undefined;  ///< The posterior probability of the region.
  std::vector<double> mean;   ///< Within the region, in the order of `Result::summaries`.
};

/// The extent of warm-up's search for modes. See docs/modes.md.
struct ModeSearch {
  /// Starting points lay within this distance of 0 in each unconstrained coordinate.
  double radius = undefined;
  std::uint64_t starts = 0;  ///< The number of local optimisations.
};

struct Seconds {
  double compile = 0;
  double warmup = 0;
  double fitting = 0;  ///< The part of `warmup` spent fitting proposals.
  double sampling = 0;
};

/// The reason why a run did not converge, or a warning about one that did. See docs/diagnostics.md.
/// Output directories store these values, so append new ones at the end.
enum class DiagnosticCode {
  no_draws,
  improper_density,
  no_movement,
  funnel,
  long_holding_time,
  split_rhat,
  nested_rhat,
  drift,
  nonstationary_warmup,
  slow_mixing,
  low_ess,
  missed_mode,
  few_round_trips,
  evidence_disagreement,
  nan_density,
  heavy_tails,
  non_finite_report,
  ess_below_target,
  unvisited_state,
  reducible_chain,
  periodic_chain,
  rough_density,
  mass_at_bound,
  nan_region,
  too_many_modes,
  improper_prior,
  prior_out_of_range
};

/// Returns the enumerator's name, as the JSON output spells it.
std::string_view to_string(DiagnosticCode code);

/// Returns true if a diagnostic with `code` means that the run has not converged.
bool is_failure(DiagnosticCode code);

struct Diagnostic {
  DiagnosticCode code = DiagnosticCode::no_draws;
  std::vector<std::string> quantities;  ///< The names of the affected quantities; may be empty.
  std::string message;
};

struct Result {
  std::optional<std::string> group;  ///< Set when each group of rows is fitted separately.
  std::string error;                 ///< Why this group has no summaries; otherwise empty.

  std::string backend;    ///< `cpu` or `cuda`.
  std::string precision;  ///< `f64` or `f32`.
  std::string proposal;   ///< `auto`, `gaussian`, `componentwise` or `model`.
  std::uint64_t seed = 0;
  std::uint64_t chains = 0;
  std::uint64_t warmup = 0;  ///< Steps per chain that were discarded.
  std::uint64_t steps = 0;   ///< Steps per chain after warm-up.
  std::uint64_t thin = 1;

  std::uint64_t proposals = 0;
  std::uint64_t nan_rejections = 0;
  double acceptance_rate = undefined;

  bool interrupted = false;
  bool converged = false;
  std::vector<Diagnostic> diagnostics;  ///< Convergence failures come first.
  std::vector<std::string> warnings;    ///< The message of each of `diagnostics`.
  Seconds seconds;

  std::vector<Variable> variables;
  std::vector<Summary> summaries;  ///< The elements of `variables`, in order.
  std::optional<Tempering> tempering;
  std::vector<Mode> modes;  ///< By decreasing weight. Empty if `mode_search` is unset.
  std::optional<ModeSearch> mode_search;  ///< Unset if warm-up did not search for modes.

  /// Evenly thinned to at most `Options::keep` draws. If `sample` has an output directory, it
  /// stores those, and this holds a few thousand.
  Draws draws;
  Draws warmup_trace;  ///< A few chains, at intervals through warm-up.

  /// Throws InputError, with a list of the valid names, if no quantity is called `name`.
  [[nodiscard]] const Summary& operator[](const std::string& name) const;
};

/// One line of JSON, as `hastings sample --json` prints it.
std::string to_json(const Result& result);

/// The summary table, as `hastings sample` prints it.
std::string to_table(const Result& result);

}  // namespace hastings
