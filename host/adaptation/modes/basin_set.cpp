#include "host/adaptation/modes/basin_set.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/adaptation/modes/search_internal.hpp"
#include "host/adaptation/modes/valley.hpp"
#include "host/adaptation/periodic_coordinates.hpp"
#include "host/statistics/statistics.hpp"

namespace hastings {
namespace modes {
namespace {

void wrap_point(std::span<double> point, std::span<const double> periodic_centres) {
  for (int i = 0; i < std::ssize(point); ++i) {
    if (is_periodic(periodic_centres, i)) wrap_angles(point.subspan(i, 1), periodic_centres[i]);
  }
}

std::vector<double> find_densest_point(const SampleSet& samples) {
  const auto best = std::ranges::max_element(samples.log_densities) - samples.log_densities.begin();
  return to_vector(fitting::view_points(samples).row(best));
}

bool has_valley_between(const BoundModel& model, const std::vector<double>& first,
                        const std::vector<double>& second) {
  const auto compute_log_density = [&](double fraction) {
    const double value = model
                             .inspect_point(to_vector((1 - fraction) * view_vector(first) +
                                                      fraction * view_vector(second)))
                             .get_log_density();
    return std::isnan(value) ? -infinity : value;
  };
  return is_valley(std::ranges::min(valley_fractions | std::views::transform(compute_log_density)),
                   compute_log_density(0), compute_log_density(1));
}

/// Returns the term of the proposal's log density that the kernels omit.
double compute_log_determinant(const TransportMixture& proposal) {
  const auto d = std::ssize(proposal.centre);
  if (proposal.shape == MatrixShape::diagonal)
    return view_vector(proposal.factor).array().log().sum();
  const Eigen::PartialPivLU<MatrixXd> factors(view_vector(proposal.factor).reshaped(d, d));
  return factors.matrixLU().diagonal().array().abs().log().sum();
}

double find_quantile(std::vector<double> values, double fraction) {
  for (double& value : values) value = std::isnan(value) ? infinity : value;
  return select_quantile(values, fraction);
}

SampleSet collect_draws(const ChainStorage& draws, std::span<const double> periodic_centres) {
  SampleSet samples{draws.chain_count, draws.dimension, {}, draws.compute_log_densities(0, 1)};
  for (int i = 0; i < draws.dimension; ++i) {
    samples.values.append_range(draws.get_coordinate(0, i));
    if (is_periodic(periodic_centres, i))
      wrap_angles(std::span(samples.values).last(samples.count), periodic_centres[i]);
  }
  return samples;
}

}  // namespace

MatrixXd standardise_in_basin(const Basin& basin, const MatrixXd& points) {
  return (points.rowwise() - view_vector(basin.centre).transpose()) *
         fitting::invert_lower_triangular<MatrixXd>(view_factor(basin)).transpose();
}

}  // namespace modes

std::vector<int> assign_to_basins(std::span<const Basin> basins, const SampleSet& samples) {
  using namespace modes;
  constexpr double degrees_of_freedom = 20;
  const MatrixXd points = fitting::view_points(samples);
  std::vector<int> indices(samples.count);
  ArrayXd best = ArrayXd::Constant(samples.count, -infinity);
  for (const auto [index, basin] : std::views::enumerate(basins)) {
    const ArrayXd distances = standardise_in_basin(basin, points).rowwise().squaredNorm();
    const ArrayXd log_densities = -0.5 * (degrees_of_freedom + samples.dimension) *
                                      (1 + distances / degrees_of_freedom).log() -
                                  view_factor(basin).diagonal().array().log().sum();
    for (int point = 0; point < samples.count; ++point) {
      if (!(log_densities[point] > best[point])) continue;
      best[point] = log_densities[point];
      indices[point] = static_cast<int>(index);
    }
  }
  return indices;
}

std::optional<Basin> fit_basin(const SampleSet& samples) {
  using namespace modes;
  const auto standardised = fitting::standardise_samples(fitting::view_points(samples));
  if (!standardised) return std::nullopt;
  return Basin{find_densest_point(samples), to_vector(standardised->mean),
               to_vector(standardised->sd.asDiagonal() *
                         fitting::compute_cholesky_with_jitter(standardised->correlation))};
}

void refit_basins(std::span<Basin> basins, const SampleSet& samples,
                  std::span<const double> periodic_centres) {
  using namespace modes;
  for (Basin& basin : basins) {
    wrap_point(basin.centre, periodic_centres);
    wrap_point(basin.peak, periodic_centres);
  }
  const std::vector<int> indices = assign_to_basins(basins, samples);
  // The current shape counts as this many samples.
  const double prior_count = 16 + 8 * samples.dimension;
  for (auto [index, basin] : std::views::enumerate(basins)) {
    const MatrixXd z = standardise_in_basin(basin, select_points(samples, indices, index));
    const double count = prior_count + z.rows();
    const VectorXd mean = z.colwise().sum() / count;
    MatrixXd covariance = z.transpose() * z / count - mean * mean.transpose();
    covariance.diagonal().array() += prior_count / count;
    if (!covariance.allFinite()) continue;
    basin.centre = to_vector(view_vector(basin.centre) + view_factor(basin) * mean);
    basin.factor =
        to_vector(view_factor(basin) * fitting::compute_cholesky_with_jitter(covariance));
  }
}

std::vector<int> group_into_modes(std::span<const Basin> basins, const BoundModel& model) {
  std::vector<int> mode_indices;
  int mode_count = 0;
  for (const auto [index, basin] : std::views::enumerate(basins)) {
    const auto earlier = basins.first(index);
    const auto connected = std::ranges::find_if(earlier, [&](const Basin& other) {
      return !modes::has_valley_between(model, basin.peak, other.peak);
    });
    mode_indices.push_back(connected == earlier.end() ? mode_count++
                                                      : mode_indices[connected - earlier.begin()]);
  }
  return mode_indices;
}

BasinCoverage check_basin_coverage(std::span<const WeighedBasin> candidates,
                                   const SampleSet& samples, const TransportMixture* proposal,
                                   const BoundModel& model,
                                   std::span<const double> periodic_centres) {
  using namespace modes;
  constexpr double min_expected_count = 16;
  constexpr double min_weight_without_valley = 0.02;
  constexpr double min_log_weight_excess = 1;
  const std::optional<TransportMixture> fitted =
      proposal != nullptr
          ? *proposal
          : fit_proposal({samples, {}, samples.count}, FitComplexity::single_component);
  if (!fitted) return {{std::from_range, candidates}, -infinity, true};

  // If the proposal fits the chains, their importance weights estimate the mass of their region.
  const std::vector<double> log_weights = compute_log_weights(*fitted, samples);
  const double chains_log_mass = find_quantile(log_weights, 0.5) + compute_log_determinant(*fitted);
  const double max_distance = samples.dimension + 4 * std::sqrt(2 * samples.dimension) + 4;
  BasinCoverage coverage{{}, chains_log_mass};
  for (WeighedBasin basin : candidates) {
    const double expected = std::exp(basin.log_mass - chains_log_mass);
    if (!(expected > min_basin_weight)) continue;
    wrap_point(basin.centre, periodic_centres);
    wrap_point(basin.peak, periodic_centres);
    const ArrayXd distances =
        standardise_in_basin(basin, fitting::view_points(samples)).rowwise().squaredNorm();
    if (2 * (distances < max_distance).cast<double>().mean() > expected) continue;

    // A real deficit also gives the basin's draws high importance weights. The chains would rarely
    // visit a light basin anyway, so for that the test is whether they can reach it.
    const double basin_log_weight = find_quantile(
        compute_log_weights(*fitted, collect_draws(basin.draws, periodic_centres)), 0.5);
    const bool is_heavy =
        expected > min_weight_without_valley && expected * samples.count > min_expected_count;
    const bool is_missed =
        is_heavy ? basin_log_weight > find_quantile(log_weights, 0.5) + min_log_weight_excess
                 : basin_log_weight > find_quantile(log_weights, 0.99) + min_log_weight_excess &&
                       has_valley_between(model, basin.peak, find_densest_point(samples));
    if (!is_missed) continue;
    coverage.are_chains_negligible |= expected * min_basin_weight > 1;
    coverage.missed_basins.push_back(std::move(basin));
  }
  return coverage;
}

double estimate_omitted_mass(const BasinCoverage& coverage, int max_basin_count) {
  const double reference = coverage.missed_basins.front().log_mass;
  double total = std::exp(coverage.chains_log_mass - reference);
  double omitted = 0;
  for (const auto [rank, basin] : std::views::enumerate(coverage.missed_basins)) {
    const double mass = std::exp(basin.log_mass - reference);
    total += mass;
    omitted += basin.is_reliable && rank < max_basin_count ? 0 : mass;
  }
  return omitted / total;
}

void move_chains_to_basins(ChainStorage& storage, std::span<const WeighedBasin> basins,
                           int share_count) {
  for (int chain = 0; chain < storage.chain_count; ++chain) {
    if (chain % share_count >= std::ssize(basins)) continue;
    const ChainStorage& draws = basins[chain % share_count].draws;
    const int draw = chain / share_count % draws.chain_count;
    for (int level = 0; level < storage.level_count; ++level) {
      for (int row = 0; row < storage.get_row_count(); ++row)
        storage.get_row(level, row)[chain] = draws.get_row(0, row)[draw];
    }
  }
}

}  // namespace hastings
