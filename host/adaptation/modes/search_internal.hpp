// Declarations that the sources of the mode search share. They are separate from mode_search.hpp to
// keep Eigen out of it.
//
// Each step of the search is a coroutine that yields a batch of points, and resumes when the engine
// has evaluated them. So the search runs on any back end, and can stop between batches.
#pragma once

#include <generator>
#include <hastings/math/functions.hpp>
#include <random>

#include "host/adaptation/fitting/fitting_internal.hpp"
#include "host/adaptation/modes/basin.hpp"
#include "host/state/run_config.hpp"

namespace hastings::modes {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

struct PointBatch {
  [[nodiscard]] Index size() const { return points.cols(); }
  /// Returns the points at `indices` as chains.
  [[nodiscard]] ChainStorage gather_chains(std::span<const Index> indices) const;

  MatrixXd points;  ///< A column per point.
  // The evaluation sets these. Where the density is undefined, `log_densities` is -infinity.
  VectorXd log_densities{};
  VectorXd log_priors{};
  VectorXd log_likelihoods{};
};

/// With the default, type-erased allocator, GCC 16 reports a false -Wmismatched-new-delete.
using Evaluations = std::generator<PointBatch&, void, std::allocator<std::byte>>;
using std::ranges::elements_of;

/// The standard distributions are not used, because their algorithms may change between releases.
class Random {
 public:
  explicit Random(const RunContext& context);

  /// Returns a variate in (0, 1).
  double draw_uniform() { return (static_cast<double>(engine_() >> 11) + 0.5) * 0x1p-53; }
  double draw_signed_uniform() { return 2 * draw_uniform() - 1; }
  double draw_log_uniform(double lower, double upper) {
    return lower * std::exp(draw_uniform() * std::log(upper / lower));
  }
  double draw_normal() {
    const double radius = std::sqrt(-2 * std::log(draw_uniform()));
    return radius * std::cos(2 * pi * draw_uniform());
  }
  Index draw_index(Index count) { return static_cast<Index>(engine_() % count); }

 private:
  std::mt19937_64 engine_;
};

enum class CoordinateKind { linear, logarithm, logit, integer, angle };

/// The unconstrained coordinates, and the precision in which the engine evaluates them.
struct SearchSpace {
  explicit SearchSpace(const RunContext& context);

  [[nodiscard]] Index get_dimension() const { return std::ssize(kinds); }
  /// Returns `to` - `from`, with each angle in [-pi, pi].
  [[nodiscard]] VectorXd subtract(const VectorXd& to, const VectorXd& from) const;

  std::vector<CoordinateKind> kinds;
  std::vector<Range> vectors;  ///< The coordinates of each parameter that has at least two.
  double epsilon;
  /// Some values of the data that lie far from 0, where a location parameter may have a mode.
  std::vector<double> distant_data;
};

/// One run of the optimiser.
struct LocalMaximum {
  /// Returns the log mass of a Gaussian with the conditional `scales`, up to a constant.
  [[nodiscard]] double approximate_log_mass() const { return log_density + scales.log().sum(); }

  VectorXd point;
  double log_density = -infinity;
  ArrayXd scales{};  ///< The sd of each coordinate given the others, from the curvature.
};

/// Moves each of `maxima` uphill from its `point` and `log_density`, and sets its `scales`. The
/// coordinates that are true in `is_fixed`, which may be empty, do not move.
Evaluations maximise_locally(const SearchSpace& space, std::span<LocalMaximum> maxima,
                             std::vector<bool> is_fixed = {});

struct FoundBasin : WeighedBasin {
  /// Returns the squared Mahalanobis distance of each column of `points` from the peak.
  [[nodiscard]] ArrayXd compute_distances(const SearchSpace& space, const MatrixXd& points) const;

  double peak_log_density = -infinity;
  MatrixXd inverse_factor;
  VectorXd conditional_sds;  ///< Of each coordinate, given the others.
  /// Maps white noise to offsets, of the same Mahalanobis length on average, that lie mostly in the
  /// narrowest directions.
  MatrixXd steep_directions;
  /// Whether the peak is an isolated maximum, and not a point on a ridge, a slope or a plateau.
  bool is_regular = false;
  /// Whether the importance weights show the Gaussian to be close to the target.
  bool is_accurate = false;
  /// Whether the density far from the peak is high enough for a broad region to have real mass.
  bool has_shoulder = false;
  int hit_count = 1;  ///< The optimisations that ended here.
};

/// Sets `basin` to a Laplace approximation at `maximum`, weighed with `draw_count` draws. Leaves it
/// unset if the density does not decay in some direction.
Evaluations approximate_basin(const SearchSpace& space, const LocalMaximum& maximum, int draw_count,
                              Random& random, std::optional<FoundBasin>& basin);

/// Returns `count` random points, as columns: anywhere within `mode_search_radius`, and at
/// reflections and variations of the `known` basins.
MatrixXd draw_probes(const SearchSpace& space, std::span<const FoundBasin* const> known,
                     Index count, Random& random);

struct ScoredProbe {
  Index index;
  double score;
};

/// Returns at most `max_count` evaluated `probes` that probably lie outside the
/// `known` basins, the most probable first.
std::vector<ScoredProbe> find_unexplained_probes(const SearchSpace& space,
                                                 std::span<const FoundBasin* const> known,
                                                 const PointBatch& probes, Index max_count);

inline Eigen::Map<const VectorXd> view_vector(const std::vector<double>& values) {
  return {values.data(), std::ssize(values)};
}

inline Eigen::Map<const MatrixXd> view_factor(const Basin& basin) {
  return {basin.factor.data(), std::ssize(basin.centre), std::ssize(basin.centre)};
}

/// Returns `points`, a row each, in the coordinates in which `basin` is a standard normal.
MatrixXd standardise_in_basin(const Basin& basin, const MatrixXd& points);

/// Returns, as rows, the samples whose element of `indices` is `index`.
inline MatrixXd select_points(const SampleSet& samples, std::span<const int> indices, Index index) {
  std::vector<Index> rows;
  for (Index row = 0; row < samples.count; ++row) {
    if (indices[row] == index) rows.push_back(row);
  }
  return fitting::view_points(samples)(rows, Eigen::all);
}

inline std::vector<double> to_vector(const MatrixXd& matrix) {
  return {matrix.data(), matrix.data() + matrix.size()};
}

}  // namespace hastings::modes
