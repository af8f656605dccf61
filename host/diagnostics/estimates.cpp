#include "host/diagnostics/estimates.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "host/statistics/empirical_distribution.hpp"
#include "host/statistics/rank_rhat.hpp"
#include "host/statistics/statistics.hpp"
#include "host/statistics/summary.hpp"
#include "host/statistics/tail_autocorrelation.hpp"
#include "host/support/parallel.hpp"

namespace hastings {
namespace {

using kernels::MomentRow;

double compute_sum(std::span<const double> values) {
  return std::reduce(values.begin(), values.end());
}

double count_total_draws(const DiagnosticInputs& inputs) {
  return static_cast<double>(inputs.statistics.draw_count) * inputs.context.config.chain_count;
}

double compute_mean(const DiagnosticInputs& inputs, int quantity, MomentRow row) {
  return compute_sum(inputs.statistics.accumulators.get_moments(
             quantity, row, inputs.context.config.chain_count)) /
         count_total_draws(inputs);
}

double estimate_variance_of_mean(const DiagnosticInputs& inputs, int quantity, MomentRow row) {
  if (inputs.context.config.chain_count < min_chains_for_nested_rhat)
    return inputs.statistics.batches.estimate_variance_of_mean(quantity, row);
  return Anova(compute_chain_means(inputs, quantity, row), inputs.chains.superchains)
      .estimate_variance_of_mean();
}

double compute_variance(const DiagnosticInputs& inputs, int quantity) {
  const double mean = compute_mean(inputs, quantity, kernels::sum_row);
  const double mean_square = compute_mean(inputs, quantity, kernels::square_sum_row);
  // For a constant, the difference is only cancellation error.
  constexpr double relative_tolerance = 1e-12;
  if (mean_square - mean * mean <= relative_tolerance * mean_square) return 0;
  return (mean_square - mean * mean) * count_total_draws(inputs) / (count_total_draws(inputs) - 1);
}

/// Returns the ESS of the mean, or of the median if `is_heavy_tailed`.
double compute_ess(const DiagnosticInputs& inputs, int quantity, bool is_heavy_tailed) {
  const double fraction_above =
      is_heavy_tailed ? compute_mean(inputs, quantity, kernels::above_centre_count_row) : 0;
  const double variance =
      is_heavy_tailed ? fraction_above * (1 - fraction_above) : compute_variance(inputs, quantity);
  const double ess =
      variance /
      estimate_variance_of_mean(
          inputs, quantity, is_heavy_tailed ? kernels::above_centre_count_row : kernels::sum_row);
  return variance > 0 && std::isfinite(ess) ? ess : undefined;
}

/// Returns nested R-hat (Margossian et al., 2024). With one chain per superchain it is the classic
/// R-hat.
double compute_nested_rhat(const DiagnosticInputs& inputs, int quantity) {
  const auto n = static_cast<double>(inputs.statistics.draw_count);
  const std::vector<double> means = compute_chain_means(inputs, quantity, kernels::sum_row);
  const Anova anova(means, inputs.chains.superchains);
  const double mean_square_of_means =
      std::transform_reduce(means.begin(), means.end(), means.begin(), 0.0) / anova.chain_count;
  const double within_chain_variance =
      n > 1 ? std::max(0.0, compute_mean(inputs, quantity, kernels::square_sum_row) -
                                mean_square_of_means) *
                  n / (n - 1)
            : 0;
  return std::sqrt(1 + anova.between_mean_square * anova.superchain_count / anova.chain_count /
                           (anova.within_mean_square + within_chain_variance));
}

/// Returns the values of `quantity`, indexed [draw][chain].
std::vector<double> extract_column(const Draws& draws, int quantity) {
  std::vector<double> values;
  values.reserve(draws.size() * draws.chains);
  for (std::size_t i = quantity; i < draws.values.size(); i += draws.columns)
    values.push_back(draws.values[i]);
  return values;
}

EmpiricalDistribution make_distribution(const DiagnosticInputs& inputs, int quantity,
                                        std::vector<double> sample) {
  return {inputs.statistics.accumulators.get_binning(quantity),
          inputs.statistics.accumulators.get_histogram(quantity), std::move(sample)};
}

double compute_quantile(const EmpiricalDistribution& distribution, double p, bool is_integer) {
  const double quantile = distribution.compute_quantile(p);
  // Adding 0.0 turns -0.0 into 0.0.
  return is_integer ? std::round(quantile) + 0.0 : quantile;
}

/// Returns a first estimate of the tails' autocorrelation time from all draws: a weighted mean of
/// `median_time` and the time of the squared deviation, which shows whether the tails mix slowly.
double estimate_prior_tail_time(const DiagnosticInputs& inputs, int quantity,
                                const EmpiricalDistribution& distribution, double median_time) {
  const double variance_of_square =
      distribution.compute_variance_of_square(inputs.statistics.accumulators.centres[quantity]);
  const double square_time = count_total_draws(inputs) *
                             estimate_variance_of_mean(inputs, quantity, kernels::square_sum_row) /
                             variance_of_square;
  if (!std::isnormal(square_time) || square_time < 0) return median_time;
  // With a high kurtosis, the square reflects draws far beyond q05 and q95, so its weight is lower.
  const double variance = compute_variance(inputs, quantity);
  const double weight = std::fmin(0.5, 2 * variance * variance / variance_of_square);
  return std::lerp(median_time, square_time, weight);
}

/// Fills `ess_tail` and the MCSE of each quantile of `summary`, whose other statistics are set.
/// `sample` is the quantity's column of `subsample`.
void summarise_quantile_errors(const DiagnosticInputs& inputs, int quantity, const Draws& subsample,
                               std::span<const double> sample,
                               const EmpiricalDistribution& distribution, Summary& summary) {
  if (std::isnan(summary.ess)) return;
  const bool is_integer =
      inputs.context.model.layout.get_quantity_entry(quantity).variable.is_integer;
  const double draw_count = count_total_draws(inputs);
  // The histogram's centre is near the median, unless an atom puts every draw on one side of it.
  const double centre_ess = compute_ess(inputs, quantity, true);
  const double median_time = draw_count / (std::isnan(centre_ess) ? summary.ess : centre_ess);
  const double prior_time =
      is_integer || is_heavy_tailed(summary)
          ? median_time
          : estimate_prior_tail_time(inputs, quantity, distribution, median_time);

  const double stride = subsample.size() > 1 ? subsample.steps[1] - subsample.steps[0] : 1;
  const auto estimate_tail_time = [&](const auto& is_in_tail) {
    std::vector<char> flags(sample.size());
    std::ranges::transform(sample, flags.begin(), is_in_tail);
    return estimate_tail_autocorrelation_time({flags, subsample.chains, stride}, prior_time);
  };
  const double lower_time = estimate_tail_time([&](double value) { return value <= summary.q05; });
  const double upper_time = estimate_tail_time([&](double value) { return value > summary.q95; });
  summary.ess_tail = draw_count / std::max(lower_time, upper_time);

  // This is half the distance between the quantiles at p minus and plus its standard error.
  const auto compute_mcse = [&](double p, double time) {
    constexpr double min_probability = 1e-9;
    const double error =
        std::sqrt(p * (1 - p) * time / draw_count +
                  distribution.compute_interpolation_variance(p) * std::max(1.0, time / stride));
    return (compute_quantile(distribution, std::min(p + error, 1 - min_probability), is_integer) -
            compute_quantile(distribution, std::max(p - error, min_probability), is_integer)) /
           2;
  };
  summary.mcse_q05 = compute_mcse(0.05, lower_time);
  summary.mcse_q50 = compute_mcse(0.5, median_time);
  summary.mcse_q95 = compute_mcse(0.95, upper_time);
}

/// Maps the binding key of each periodic parameter to its bounds, which are unset if they depend on
/// other parameters.
using PeriodicBounds = std::map<u64, std::optional<PeriodicInterval>>;

/// The bounds may come from the data, so they are evaluated for each posterior.
PeriodicBounds find_constant_periodic_bounds(const DiagnosticInputs& inputs) {
  const BoundModel& model = inputs.context.model;
  const ChainStorage& storage = inputs.chains.storage;
  PeriodicBounds bounds;
  if (inputs.statistics.draw_count == 0 ||
      model.layout.accumulator_count == model.layout.reported_count)
    return bounds;
  const auto inspect_bounds = [&](std::vector<double> coordinates) {
    const InspectedPoint point = model.inspect_point(std::move(coordinates));
    for (const auto& [key, circle] : point.periodic_intervals) {
      std::optional<PeriodicInterval>& recorded = bounds.try_emplace(key, circle).first->second;
      if (recorded != circle) recorded.reset();
    }
  };
  // The origin is a second point for comparison if there is only one chain.
  inspect_bounds(std::vector<double>(storage.dimension));
  constexpr int max_inspected_chains = 32;
  for (int chain = 0; chain < std::min(storage.chain_count, max_inspected_chains); ++chain)
    inspect_bounds(storage.get_point(storage.get_posterior_level(), chain));
  return bounds;
}

std::optional<CircularSummary> compute_circular_summary(const DiagnosticInputs& inputs,
                                                        const PeriodicBounds& bounds,
                                                        const LayoutEntry& entry, int element) {
  const auto found = bounds.find(entry.binding.key);
  const std::optional<PeriodicInterval> circle =
      found == bounds.end() ? std::nullopt : found->second;
  if (!circle) return std::nullopt;
  const double cosine =
      compute_mean(inputs, entry.binding.first_circular_quantity + 2 * element, kernels::sum_row);
  const double sine = compute_mean(inputs, entry.binding.first_circular_quantity + 2 * element + 1,
                                   kernels::sum_row);
  const double units_per_radian = (circle->upper - circle->lower) / (2 * pi);
  const double resultant_length = std::min(1.0, std::hypot(cosine, sine));
  const double angle = std::atan2(sine, cosine);
  return CircularSummary{circle->lower + units_per_radian * (angle < 0 ? angle + 2 * pi : angle),
                         units_per_radian * std::sqrt(-2 * std::log(resultant_length)),
                         resultant_length};
}

void summarise_quantity(const DiagnosticInputs& inputs, int quantity, const Draws& subsample,
                        const PeriodicBounds& bounds, Summary& summary) {
  const LayoutEntry& entry = inputs.context.model.layout.get_quantity_entry(quantity);
  summary.mean = inputs.statistics.accumulators.centres[quantity] +
                 compute_mean(inputs, quantity, kernels::sum_row);
  if (std::isnan(summary.mean)) return;
  summary.sd = std::sqrt(compute_variance(inputs, quantity));

  const std::vector<double> sample = extract_column(subsample, quantity);
  const EmpiricalDistribution distribution = make_distribution(inputs, quantity, sample);
  summary.q05 = compute_quantile(distribution, 0.05, entry.variable.is_integer);
  summary.q50 = compute_quantile(distribution, 0.5, entry.variable.is_integer);
  summary.q95 = compute_quantile(distribution, 0.95, entry.variable.is_integer);
  summary.histogram = distribution.make_histogram();
  if (entry.variable.is_integer) {
    summary.probabilities =
        compute_integer_probabilities(inputs.statistics.accumulators.get_binning(quantity),
                                      inputs.statistics.accumulators.get_histogram(quantity));
  }
  if (entry.kind == DomainKind::periodic)
    summary.circular =
        compute_circular_summary(inputs, bounds, entry, quantity - entry.binding.first_quantity);
  if (summary.sd == 0) {
    if (inputs.statistics.accepted_count > 0)
      summary.mcse_mean = summary.mcse_q05 = summary.mcse_q50 = summary.mcse_q95 = 0;
    return;
  }

  const bool is_heavy_tailed = distribution.is_heavy_tailed();
  summary.ess = compute_ess(inputs, quantity, is_heavy_tailed);
  if (!is_heavy_tailed) summary.mcse_mean = summary.sd / std::sqrt(summary.ess);
  summarise_quantile_errors(inputs, quantity, subsample, sample, distribution, summary);
  const double rhat = inputs.context.config.chain_count < min_chains_for_nested_rhat
                          ? compute_rank_rhat(sample, subsample.chains)
                          : compute_nested_rhat(inputs, quantity);
  if (std::isfinite(rhat)) summary.rhat = rhat;
}

}  // namespace

std::vector<double> compute_chain_means(const DiagnosticInputs& inputs, int quantity,
                                        MomentRow row) {
  const auto sums =
      inputs.statistics.accumulators.get_moments(quantity, row, inputs.context.config.chain_count);
  const double inverse_draw_count = 1.0 / inputs.statistics.draw_count;
  std::vector<double> means(sums.size());
  std::ranges::transform(sums, means.begin(), [&](double sum) { return sum * inverse_draw_count; });
  return means;
}

double compute_min_ess(const DiagnosticInputs& inputs) {
  std::vector<double> ess_of_means(
      inputs.statistics.draw_count > 0 ? inputs.context.model.layout.reported_count : 0);
  parallel_for(ess_of_means.size(), inputs.context.thread_count,
               [&](std::size_t q, int /*thread*/) {
                 ess_of_means[q] = compute_ess(inputs, static_cast<int>(q), false);
               });
  double min_ess = undefined;
  for (int q = 0; q < std::ssize(ess_of_means); ++q) {
    const double ess = ess_of_means[q];
    if (ess >= min_ess) continue;
    // The tail test is slower, so it runs only for a quantity that could lower the minimum.
    const bool is_heavy_tailed =
        !inputs.context.config.is_grouped && make_distribution(inputs, q, {}).is_heavy_tailed();
    min_ess = std::fmin(min_ess, is_heavy_tailed ? compute_ess(inputs, q, true) : ess);
  }
  return min_ess;
}

std::vector<Summary> summarise_quantities(const DiagnosticInputs& inputs) {
  const Layout& layout = inputs.context.model.layout;
  const Draws subsample = inputs.statistics.draw_subsample.get_draws(1);
  const PeriodicBounds bounds = find_constant_periodic_bounds(inputs);
  std::vector<Summary> summaries(layout.reported_count);
  parallel_for(summaries.size(), inputs.context.thread_count, [&](std::size_t q, int /*thread*/) {
    summaries[q].name = layout.get_quantity_name(static_cast<int>(q));
    if (inputs.statistics.draw_count > 0)
      summarise_quantity(inputs, static_cast<int>(q), subsample, bounds, summaries[q]);
  });
  return summaries;
}

std::vector<double> compute_evidence_errors(const DiagnosticInputs& inputs) {
  const ChainStorage& storage = inputs.chains.storage;
  std::vector<double> errors(storage.chain_count);
  for (int level = 0; level < storage.get_posterior_level(); ++level) {
    const auto weight_sums = storage.get_row(level, kernels::importance_weight_sum_row);
    const double mean = compute_sum(weight_sums) / storage.chain_count;
    for (int chain = 0; chain < storage.chain_count; ++chain)
      errors[chain] += weight_sums[chain] / mean - 1;
  }
  return errors;
}

Tempering summarise_tempering(const DiagnosticInputs& inputs) {
  const ChainSet& chains = inputs.chains;
  const ChainStorage& storage = chains.storage;
  Tempering tempering;
  tempering.betas = chains.betas;
  tempering.swap_rates.assign(chains.betas.size() - 1, undefined);
  if (inputs.statistics.swap_count == 0) return tempering;

  const double swap_step_count =
      static_cast<double>(inputs.statistics.swap_count) * storage.chain_count;
  tempering.round_trips =
      static_cast<u64>(compute_sum(storage.get_row(0, kernels::round_trip_count_row)));
  tempering.log_evidence = 0;
  for (int level = 0; level < storage.get_posterior_level(); ++level) {
    // Each pair of levels attempts a swap at every second swap step.
    tempering.swap_rates[level] = std::min(
        1.0, 2 * compute_sum(storage.get_row(level, kernels::swap_count_row)) / swap_step_count);
    tempering.log_evidence +=
        std::log(compute_sum(storage.get_row(level, kernels::importance_weight_sum_row)) /
                 swap_step_count) +
        (chains.betas[level + 1] - chains.betas[level]) * chains.log_likelihood_offsets[level];
  }
  constexpr int min_chains_for_standard_error = 8;
  if (storage.chain_count >= min_chains_for_standard_error) {
    tempering.log_evidence_se = std::sqrt(
        Anova(compute_evidence_errors(inputs), chains.superchains).estimate_variance_of_mean());
  }
  return tempering;
}

}  // namespace hastings
