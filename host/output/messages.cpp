#include "host/output/messages.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>

#include "host/output/number_format.hpp"
#include "host/support/format.hpp"
#include "host/support/text.hpp"

namespace hastings::output {
namespace {

/// Lists the most probable `values` in ascending order, then the total probability of the others.
std::string describe_probabilities(std::vector<ValueProbability> values) {
  constexpr std::size_t max_listed_count = 8;
  std::ranges::stable_sort(values, std::greater{}, &ValueProbability::probability);
  const std::size_t listed_count = std::min(values.size(), max_listed_count);
  const std::size_t unlisted_count = values.size() - listed_count;
  double unlisted_probability = 0;
  for (; values.size() > listed_count; values.pop_back())
    unlisted_probability += values.back().probability;
  std::ranges::sort(values, {}, &ValueProbability::value);

  std::vector<std::string> parts;
  parts.reserve(listed_count + 1);
  for (const ValueProbability& entry : values) {
    parts.push_back(std::format("P({}) = {}", entry.value, format_percent(entry.probability)));
  }
  if (unlisted_count > 0)
    parts.push_back(format_count(unlisted_count, "other value") + " " +
                    format_percent(unlisted_probability));
  return join(parts, ", ");
}

std::string describe_circular(const CircularSummary& circular) {
  return std::format("circular mean {}, circular sd {}, resultant length {}",
                     format_to_uncertainty(circular.mean, circular.sd / 10),
                     format_significant_digits(circular.sd, 3),
                     format_to_decimal_exponent(circular.resultant_length, -3));
}

std::string describe_ladder(const Tempering& tempering) {
  std::string text = "Tempering: " + format_count(tempering.betas.size(), "level");
  if (!tempering.swap_rates.empty()) {
    const auto rates = std::ranges::minmax(tempering.swap_rates);
    text += std::format(", swap rates from {} to {}", format_percent(rates.min),
                        format_percent(rates.max));
  }
  return text + ", " + format_count(tempering.round_trips, "round trip");
}

std::string describe_evidence(const Tempering& tempering,
                              const std::vector<Diagnostic>& diagnostics) {
  if (std::isnan(tempering.log_evidence)) {
    return std::ranges::contains(diagnostics, DiagnosticCode::improper_prior, &Diagnostic::code)
               ? "Log evidence: undefined, because the prior is improper"
               : "Log evidence: undefined";
  }
  return std::format("Log evidence: {} ± {}",
                     format_to_uncertainty(tempering.log_evidence, tempering.log_evidence_se),
                     format_significant_digits(tempering.log_evidence_se, 2));
}

}  // namespace

RunStatus get_run_status(const Result& result) {
  if (!result.error.empty()) return {"Failed", make_printable(result.error)};
  if (result.interrupted) {
    return {"Interrupted", result.steps == 0
                               ? "The run stopped in warm-up, before any draw."
                               : "These estimates cover only the steps taken so far."};
  }
  if (result.converged) {
    return {"Converged",
            "The chains agree, and every diagnostic passed. " +
                describe_mode_search(result.mode_search,
                                     result.modes.size() > 1
                                         ? "found " + format_count(result.modes.size(), "mode")
                                         : "found no separate mode")};
  }
  return {"Not converged", "The diagnostics failed, so do not rely on these estimates."};
}

std::string describe_mode_search(const std::optional<ModeSearch>& search,
                                 std::string_view outcome) {
  if (!search) return "No search for modes ran.";
  constexpr double min_rounded_radius = 100;
  constexpr double max_rounded_radius = 1e12;
  const double radius = search->radius;
  return std::format("A search from {} within ±{} of 0 (unconstrained) {}.",
                     format_count(search->starts, "start"),
                     radius >= min_rounded_radius && radius < max_rounded_radius
                         ? format_with_commas(static_cast<std::uint64_t>(std::round(radius)))
                         : std::format("{:.3g}", radius),
                     outcome);
}

std::string describe_settings(const Result& result) {
  return std::format("{}, {}, {} proposal, seed {}", result.backend, result.precision,
                     result.proposal, result.seed);
}

std::vector<std::string> describe_details(const Result& result) {
  std::vector<std::string> lines;
  if (result.tempering) {
    lines = {describe_ladder(*result.tempering),
             describe_evidence(*result.tempering, result.diagnostics)};
  }
  for (const Summary& summary : result.summaries) {
    if (!summary.probabilities.empty()) {
      lines.push_back(make_printable(summary.name) + ": " +
                      describe_probabilities(summary.probabilities));
    }
    if (summary.circular) {
      lines.push_back(make_printable(summary.name) + ": " + describe_circular(*summary.circular));
    }
  }
  return lines;
}

double get_min_ess(const Result& result) {
  double min_ess = undefined;
  for (const Summary& summary : result.summaries) min_ess = std::fmin(min_ess, summary.ess);
  return min_ess;
}

double get_max_rhat(const Result& result) {
  double max_rhat = undefined;
  for (const Summary& summary : result.summaries) max_rhat = std::fmax(max_rhat, summary.rhat);
  return max_rhat;
}

}  // namespace hastings::output
