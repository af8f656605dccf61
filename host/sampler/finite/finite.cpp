#include <algorithm>
#include <cmath>
#include <format>
#include <hastings/finite.hpp>
#include <numeric>
#include <optional>
#include <ranges>

#include "host/diagnostics/diagnostic.hpp"
#include "host/sampler/finite/finite_model.hpp"
#include "host/support/format.hpp"
#include "host/support/types.hpp"

namespace hastings {
namespace {

constexpr std::size_t max_state_count = 2000;
constexpr u64 non_ergodic_step_count = 1000;
constexpr double target_ess = 100'000;

std::vector<double> normalise_target(std::vector<double> weights) {
  if (weights.empty() || weights.size() > max_state_count) {
    throw InputError(std::format("the target has {} weights; give from 1 to {}", weights.size(),
                                 max_state_count));
  }
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] >= 0 && std::isfinite(weights[i])) continue;
    throw InputError(
        std::format("weight {} of the target is {}; weights must be finite and not negative", i + 1,
                    format_number(weights[i])));
  }
  const double max_weight = std::ranges::max(weights);
  if (max_weight == 0)
    throw InputError("every weight of the target is 0; at least one must be positive");
  for (double& weight : weights) weight /= max_weight;
  const double sum = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= sum;
  return weights;
}

Table validate_proposal(Table proposal, std::size_t state_count) {
  if (proposal.empty())
    proposal.assign(state_count, std::vector<double>(state_count, 1.0 / state_count));
  for (std::size_t i = 0; i < proposal.size(); ++i) {
    std::vector<double>& row = proposal[i];
    if (proposal.size() != state_count || row.size() != state_count) {
      throw InputError(
          std::format("the proposal matrix is {} by {}, but the target has {} states; it needs a "
                      "row and a column for each",
                      proposal.size(), row.size(), state_count));
    }
    const auto negative = std::ranges::find_if(row, [](double p) { return !(p >= 0); });
    if (negative != row.end()) {
      throw InputError(std::format(
          "row {}, column {} of the proposal matrix is {}; probabilities cannot be negative", i + 1,
          negative - row.begin() + 1, format_number(*negative)));
    }
    constexpr double row_sum_tolerance = 2e-6;
    const double sum = std::reduce(row.begin(), row.end());
    if (!(std::abs(sum - 1) <= row_sum_tolerance)) {
      throw InputError(
          std::format("row {} of the proposal matrix sums to {:.9g}; each row must sum to 1, so "
                      "give six or more digits, or fractions such as 1/3",
                      i + 1, sum));
    }
    for (double& p : row) p /= sum;
  }
  return proposal;
}

/// Fills in the exact transition matrix, and returns the tables that the model reads.
Data build_tables(const Table& q, Rule rule, FiniteResult& result) {
  const std::vector<double>& target = result.target;
  const std::size_t state_count = target.size();
  Array cumulative_probabilities{{state_count, state_count}, {}};
  Array log_corrections{{state_count, state_count}, {}};
  std::vector<double> log_target;
  result.transition.assign(state_count, std::vector<double>(state_count));
  result.exact_acceptance_rate = 0;
  for (std::size_t i = 0; i < state_count; ++i) {
    log_target.push_back(std::log(target[i]));
    double sum = 0;
    for (std::size_t j = 0; j < state_count; ++j) {
      // A sum that is 1 but for rounding becomes 2, so trailing zero-probability states are never
      // proposed.
      constexpr double sum_tolerance = 1e-12;
      cumulative_probabilities.values.push_back(sum > 1 - sum_tolerance ? 2 : sum);
      sum += q[i][j];
      const double backward = target[j] * q[j][i];
      const double forward = rule == Rule::hastings ? target[i] * q[i][j] : 1;
      const double acceptance = backward == 0 ? 0 : std::min(1.0, backward / forward);
      log_corrections.values.push_back(
          q[i][j] == 0 || q[j][i] == 0
              ? -infinity
              : std::log(q[j][i]) + (rule == Rule::hastings ? -std::log(q[i][j]) : log_target[i]));
      result.transition[i][j] += q[i][j] * acceptance;
      result.transition[i][i] += q[i][j] * (1 - acceptance);
      result.exact_acceptance_rate += target[i] * q[i][j] * acceptance;
    }
  }
  Data data;
  return data.set("log_target", log_target)
      .set("cumulative_probabilities", std::move(cumulative_probabilities))
      .set("log_correction", std::move(log_corrections));
}

/// Sets `reducible` and `period` by breadth-first search. The chain is reversible, so its
/// communicating classes are the components of an undirected graph.
void classify_states(FiniteResult& result) {
  const std::size_t state_count = result.target.size();
  std::vector<int> depth(state_count, -1);
  int class_count = 0;
  for (std::size_t root = 0; root < state_count; ++root) {
    if (depth[root] >= 0 || result.target[root] == 0) continue;
    ++class_count;
    int period = 0;
    depth[root] = 0;
    std::vector<std::size_t> queue{root};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const std::size_t i = queue[next];
      for (std::size_t j = 0; j < state_count; ++j) {
        // The rounding error of an acceptance probability of 1 is not a self-transition.
        constexpr double self_transition_tolerance = 1e-14;
        if (result.transition[i][j] <= (i == j ? self_transition_tolerance : 0)) continue;
        if (depth[j] < 0) {
          depth[j] = depth[i] + 1;
          queue.push_back(j);
        }
        period = std::gcd(period, depth[i] + 1 - depth[j]);
      }
    }
    result.period = std::max(result.period, period);
  }
  result.reducible = class_count > 1;
}

/// Chains that all miss a state agree with one another, so only the exact target reveals it.
std::optional<Diagnostic> check_visited_states(const FiniteResult& result) {
  constexpr double max_expected_visit_count = 20;
  const Summary& state = result.run.summaries.front();
  const double effective_draw_count = std::fmin(result.run.proposals, state.ess);
  for (const auto [i, probability] : std::views::enumerate(result.target)) {
    if (result.frequencies[i] > 0 || probability * effective_draw_count <= max_expected_visit_count)
      continue;
    return Diagnostic{DiagnosticCode::unvisited_state,
                      {state.name},
                      std::format("No chain visited state {}, whose probability is {:.3g}. Let the "
                                  "proposal reach it more often, or run longer.",
                                  i, probability)};
  }
  return std::nullopt;
}

std::optional<Diagnostic> check_ergodicity(const FiniteResult& result) {
  const std::string& name = result.run.summaries.front().name;
  if (result.reducible) {
    return Diagnostic{
        DiagnosticCode::reducible_chain,
        {name},
        "The chain is reducible: some states cannot reach others, so the frequencies depend on the "
        "initial state. Let the proposal connect them in both directions."};
  }
  if (result.period > 1) {
    return Diagnostic{DiagnosticCode::periodic_chain,
                      {name},
                      std::format("The chain is periodic, with period {}: its long-run frequencies "
                                  "are correct, but its distribution never converges to the "
                                  "target. Give the proposal a positive diagonal entry.",
                                  result.period)};
  }
  return std::nullopt;
}

/// A non-ergodic chain explains every other diagnostic, so it replaces them.
void add_finite_diagnostics(FiniteResult& result) {
  if (const auto non_ergodic = check_ergodicity(result)) {
    set_diagnostics(result.run, {*non_ergodic});
  } else if (const auto unvisited = check_visited_states(result);
             unvisited && result.run.converged) {
    std::vector<Diagnostic> diagnostics = result.run.diagnostics;
    diagnostics.push_back(*unvisited);
    set_diagnostics(result.run, std::move(diagnostics));
  }
}

}  // namespace

FiniteResult sample_finite(const FiniteChain& chain, const Options& options) {
  FiniteResult result;
  result.target = normalise_target(chain.weights);
  const std::size_t state_count = result.target.size();
  const Data data =
      build_tables(validate_proposal(chain.proposal, state_count), chain.rule, result);
  classify_states(result);

  Options run_options{.backend = options.backend,
                      .precision = options.precision,
                      .seed = options.seed,
                      .threads = options.threads,
                      .chains = options.chains,
                      .warmup = options.warmup,
                      .steps = options.steps,
                      .init = options.init,
                      .keep = 0,
                      .callbacks = options.callbacks};
  // A chain that cannot converge would otherwise run to the end of its budget.
  if (!run_options.steps && (result.reducible || result.period > 1))
    run_options.steps = non_ergodic_step_count;
  if (!run_options.steps) run_options.ess = target_ess;
  result.observed.assign(state_count, std::vector<double>(state_count));
  result.frequencies.assign(state_count, 0);
  std::vector<std::size_t> previous_states;
  run_options.callbacks.draws = [&](const Draws& draws) {
    previous_states.resize(draws.chains, state_count);
    for (std::size_t draw = 0; draw < draws.size(); ++draw) {
      for (std::size_t c = 0; c < draws.chains; ++c) {
        const auto state = static_cast<std::size_t>(draws(draw, c, 0));
        ++result.frequencies[state];
        if (previous_states[c] < state_count) ++result.observed[previous_states[c]][state];
        previous_states[c] = state;
      }
    }
  };
  static const FiniteModel model;
  result.run = sample(model_from_code(kernels::make_host_code<Path::lanes, float, double>(model),
                                      get_finite_device_code(), "finite"),
                      data, run_options);

  const auto normalise = [](std::vector<double>& counts) {
    const double sum = std::reduce(counts.begin(), counts.end());
    for (double& count : counts) count /= sum;
  };
  normalise(result.frequencies);
  for (std::vector<double>& row : result.observed) normalise(row);
  add_finite_diagnostics(result);
  return result;
}

}  // namespace hastings
