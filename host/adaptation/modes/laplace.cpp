// Approximates the target around a local maximum. The Hessian gives conjugate directions; the scale
// along each comes from the distance at which the density falls, which also suits kinks and flat
// tops; and importance sampling gives the mass.
#include <algorithm>
#include <cmath>

#include "host/adaptation/modes/search_internal.hpp"
#include "host/statistics/statistics.hpp"

namespace hastings::modes {
namespace {

/// Sets `precision` to minus the Hessian in units of `maximum.scales`.
Evaluations estimate_precision(const SearchSpace& space, const LocalMaximum& maximum,
                               MatrixXd& precision) {
  constexpr Index max_pairs_per_batch = 2048;
  const Index d = space.get_dimension();
  const double step =
      std::clamp(std::sqrt(4096 * space.epsilon * std::abs(maximum.log_density)), 0.05, 1.0);
  std::vector<std::pair<Index, Index>> pairs;
  for (Index i = 0; i < d; ++i) {
    for (Index j = 0; j <= i; ++j) pairs.emplace_back(i, j);
  }
  // Element (i, j) is first the curvature along the sum of axes i and j, or along axis i if i == j.
  MatrixXd curvatures(d, d);
  for (const auto chunk : pairs | std::views::chunk(max_pairs_per_batch)) {
    PointBatch batch{maximum.point.replicate(1, 2 * std::ssize(chunk))};
    for (const auto [k, pair] : std::views::enumerate(chunk)) {
      for (const Index i : {pair.first, pair.second}) {
        batch.points(i, 2 * k) = maximum.point[i] + step * maximum.scales[i];
        batch.points(i, 2 * k + 1) = maximum.point[i] - step * maximum.scales[i];
      }
    }
    co_yield batch;
    for (const auto [k, pair] : std::views::enumerate(chunk)) {
      curvatures(pair.first, pair.second) =
          (2 * maximum.log_density - batch.log_densities.segment(2 * k, 2).sum()) / square(step);
    }
  }
  precision = MatrixXd::Identity(d, d);
  for (const auto [i, j] : pairs) {
    const double element =
        i == j ? curvatures(i, i) : 0.5 * (curvatures(i, j) - curvatures(i, i) - curvatures(j, j));
    const bool is_smooth =
        space.kinds[i] != CoordinateKind::integer && space.kinds[j] != CoordinateKind::integer;
    if (is_smooth && std::isfinite(element)) precision(i, j) = precision(j, i) = element;
  }
}

// A line is evaluated at `first_distance` times each power of `distance_ratio`, in both directions.
constexpr double first_distance = 0x1p-7;
constexpr double distance_ratio = 4;
constexpr Index distance_count = 10;
/// A Gaussian's log density falls by this much at 2 sd.
constexpr double reference_drop = 2;

double get_distance(Index k) { return first_distance * std::pow(distance_ratio, k); }

/// Returns the distance at which `drops` first exceed `reference_drop`, or infinity. The
/// interpolation is a power law, and so exact for a Gaussian.
double find_crossing(const ArrayXd& drops) {
  const Index k = std::ranges::find_if(drops, [](double drop) { return drop > reference_drop; }) -
                  drops.begin();
  if (k == distance_count) return infinity;
  if (k == 0) return first_distance * std::sqrt(reference_drop / drops[0]);
  const double fraction =
      drops[k - 1] > 0 && std::isfinite(drops[k])
          ? std::log(reference_drop / drops[k - 1]) / std::log(drops[k] / drops[k - 1])
          : 0.5;
  return get_distance(k - 1) * std::pow(distance_ratio, fraction);
}

/// Scales each column of `directions` to one sd of the target along it, and sets the `is_regular`
/// and `has_shoulder` of `basin`.
Evaluations measure_directions(const SearchSpace& space, const LocalMaximum& maximum,
                               MatrixXd& directions, FoundBasin& basin) {
  const Index d = space.get_dimension();
  PointBatch batch{maximum.point.replicate(1, 2 * distance_count * d)};
  for (Index i = 0; i < d; ++i) {
    for (Index k = 0; k < distance_count; ++k) {
      batch.points.col(2 * i * distance_count + k) += get_distance(k) * directions.col(i);
      batch.points.col((2 * i + 1) * distance_count + k) -= get_distance(k) * directions.col(i);
    }
  }
  co_yield batch;

  constexpr double min_shoulder_distance = 16;
  constexpr double max_rise = 0.05;
  constexpr double min_fraction_of_hessian_sd = 0.1;
  const ArrayXd drops = maximum.log_density - batch.log_densities.array();
  basin.is_regular = true;
  for (Index i = 0; i < d; ++i) {
    const ArrayXd forward = drops.segment(2 * i * distance_count, distance_count);
    const ArrayXd backward = drops.segment((2 * i + 1) * distance_count, distance_count);
    // The two sides differ if the peak is at the edge of the support.
    double sd = 0.25 * (find_crossing(forward) + find_crossing(backward));
    for (Index j = 0; j < d; ++j) {
      if (space.kinds[j] == CoordinateKind::angle)
        sd = std::min(sd, 0.5 * pi / std::abs(directions(j, i)));
    }
    basin.is_regular &= sd > min_fraction_of_hessian_sd;
    for (Index k = 0; k < distance_count && get_distance(k) < sd; ++k)
      basin.is_regular &= std::min(forward[k], backward[k]) > -max_rise;
    for (Index k = 0; k < distance_count; ++k) {
      // The volume within a distance grows at most as its power d.
      const double distance = get_distance(k) / sd;
      basin.has_shoulder |=
          distance > min_shoulder_distance &&
          std::min(forward[k], backward[k]) < d * std::log(distance) - std::log(min_basin_weight);
    }
    directions.col(i) *= sd;
  }
}

/// Sets the `log_mass`, `draws` and `is_accurate` of `basin`.
Evaluations weigh_basin(FoundBasin& basin, int draw_count, Random& random) {
  const auto factor = view_factor(basin);
  MatrixXd normals(factor.rows(), draw_count);
  for (Index k = 0; k < draw_count; k += 2) {
    for (double& normal : normals.col(k)) normal = random.draw_normal();
    normals.col(k + 1) = -normals.col(k);
  }
  PointBatch batch{(factor * normals).colwise() + view_vector(basin.centre)};
  co_yield batch;

  const ArrayXd log_weights =
      batch.log_densities + 0.5 * normals.colwise().squaredNorm().transpose();
  const double max_log_weight = log_weights.maxCoeff();
  const ArrayXd weights = (log_weights - max_log_weight).exp();
  // The weights are truncated, so that one outlying draw does not determine the mass.
  constexpr double truncation_quantile = 0.96;
  std::vector<double> ranked = to_vector(log_weights);
  const double cap = select_quantile(ranked, truncation_quantile);
  if (!std::isfinite(cap)) co_return;
  basin.log_mass = cap + std::log((log_weights - cap).min(0).exp().mean()) +
                   factor.diagonal().array().log().sum() + 0.5 * factor.rows() * std::log(2 * pi);
  constexpr double min_effective_fraction = 0.2;
  basin.is_accurate =
      square(weights.sum()) > min_effective_fraction * draw_count * weights.square().sum();

  constexpr double discarded_fraction = 0.25;
  const double min_log_weight = select_quantile(ranked, discarded_fraction);
  std::vector<Index> typical;
  for (Index k = 0; k < draw_count; ++k) {
    if (std::isfinite(log_weights[k]) && log_weights[k] >= min_log_weight) typical.push_back(k);
  }
  basin.draws = batch.gather_chains(typical);
}

}  // namespace

Evaluations approximate_basin(const SearchSpace& space, const LocalMaximum& maximum, int draw_count,
                              Random& random, std::optional<FoundBasin>& basin) {
  MatrixXd precision;
  co_yield elements_of(estimate_precision(space, maximum, precision));
  // With both axes reversed, the inverse transpose of a Cholesky factor is lower triangular.
  const MatrixXd reversed_factor = fitting::compute_cholesky_with_jitter(precision.reverse());
  MatrixXd factor = fitting::invert_lower_triangular(reversed_factor).transpose().reverse();
  factor.array().colwise() *= maximum.scales;

  FoundBasin found;
  co_yield elements_of(measure_directions(space, maximum, factor, found));
  if (!factor.allFinite() || factor.diagonal().minCoeff() <= 0) co_return;
  found.is_regular &= !std::ranges::contains(space.kinds, CoordinateKind::integer);
  found.peak = found.centre = to_vector(maximum.point);
  found.peak_log_density = maximum.log_density;
  found.factor = to_vector(factor);
  found.inverse_factor = fitting::invert_lower_triangular(factor);
  found.conditional_sds = found.inverse_factor.colwise().norm().cwiseInverse();
  // The neck of a funnel ends where its coordinates round to one value, with a mass that is false.
  constexpr double min_ulps_per_sd = 8;
  if ((found.conditional_sds.array() <
       min_ulps_per_sd * space.epsilon * maximum.point.array().abs())
          .any())
    co_return;
  const MatrixXd scaled = found.inverse_factor * found.conditional_sds.asDiagonal();
  const MatrixXd scaled_precision = scaled.transpose() * scaled;
  found.steep_directions = found.conditional_sds.asDiagonal() * scaled_precision * scaled_precision;
  found.steep_directions *=
      std::sqrt(factor.rows()) / (found.inverse_factor * found.steep_directions).norm();
  co_yield elements_of(weigh_basin(found, draw_count, random));
  if (std::isfinite(found.log_mass)) basin = std::move(found);
}

}  // namespace hastings::modes
