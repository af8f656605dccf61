#include "host/diagnostics/diagnostic.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

namespace hastings {

std::string_view to_string(DiagnosticCode code) {
  using enum DiagnosticCode;
  // There is no default case, so the compiler reports a missing enumerator.
  switch (code) {
    case no_draws:
      return "no_draws";
    case improper_density:
      return "improper_density";
    case no_movement:
      return "no_movement";
    case funnel:
      return "funnel";
    case long_holding_time:
      return "long_holding_time";
    case split_rhat:
      return "split_rhat";
    case nested_rhat:
      return "nested_rhat";
    case drift:
      return "drift";
    case nonstationary_warmup:
      return "nonstationary_warmup";
    case slow_mixing:
      return "slow_mixing";
    case low_ess:
      return "low_ess";
    case missed_mode:
      return "missed_mode";
    case few_round_trips:
      return "few_round_trips";
    case evidence_disagreement:
      return "evidence_disagreement";
    case nan_density:
      return "nan_density";
    case heavy_tails:
      return "heavy_tails";
    case non_finite_report:
      return "non_finite_report";
    case ess_below_target:
      return "ess_below_target";
    case unvisited_state:
      return "unvisited_state";
    case reducible_chain:
      return "reducible_chain";
    case periodic_chain:
      return "periodic_chain";
    case rough_density:
      return "rough_density";
    case mass_at_bound:
      return "mass_at_bound";
    case nan_region:
      return "nan_region";
    case too_many_modes:
      return "too_many_modes";
    case improper_prior:
      return "improper_prior";
    case prior_out_of_range:
      return "prior_out_of_range";
  }
  return "unknown";
}

bool is_failure(DiagnosticCode code) {
  using enum DiagnosticCode;
  return !std::ranges::contains(std::array{nan_density, heavy_tails, non_finite_report,
                                           ess_below_target, improper_prior, prior_out_of_range},
                                code);
}

void set_diagnostics(Result& result, std::vector<Diagnostic> diagnostics) {
  std::ranges::stable_partition(diagnostics, is_failure, &Diagnostic::code);
  result.converged = std::ranges::none_of(diagnostics, is_failure, &Diagnostic::code);
  result.warnings =
      diagnostics | std::views::transform(&Diagnostic::message) | std::ranges::to<std::vector>();
  result.diagnostics = std::move(diagnostics);
}

}  // namespace hastings
