// Draws the points among which the mode search chooses its starts.
#include <algorithm>
#include <cmath>
#include <utility>

#include "host/adaptation/modes/search_internal.hpp"

namespace hastings::modes {
namespace {

constexpr double min_radius = 1;
/// A positive parameter starts between about 1e-4 and 1e4.
constexpr double max_logarithm_radius = 9;

using Column = Eigen::Ref<VectorXd>;

class ProbeSampler {
 public:
  ProbeSampler(const SearchSpace& space, Index count, Random& random)
      : space_(space), random_(random), uniforms_(count + space.get_dimension()) {
    for (double& uniform : uniforms_) uniform = random_.draw_signed_uniform();
  }

  /// Fills a box, and the whole range of each bounded parameter. Probes use overlapping runs of the
  /// same variates, which are in different coordinates and so point in unrelated directions.
  void fill_box(Column& probe, Index probe_index, double radius) const {
    for (Index i = 0; i < probe.size(); ++i)
      probe[i] = spread_coordinate(i, uniforms_[probe_index + i], radius);
  }

  /// Modes of one posterior tend to have similar magnitudes. A shift away from the known `peak`
  /// enlarges the region in which a narrower mode has the higher density.
  void fill_box_opposite(Column& probe, Index probe_index, const Eigen::Map<const VectorXd>& peak) {
    constexpr double shift = 0.25;
    const double magnitude = std::max(min_radius, peak.norm() / std::sqrt(peak.size()));
    fill_box(probe, probe_index, magnitude * (1 + 1.5 * random_.draw_uniform()));
    for (Index i = 0; i < probe.size(); ++i) {
      if (space_.kinds[i] == CoordinateKind::linear) probe[i] -= shift * peak[i];
    }
  }

  /// Moves from the peak to a random Mahalanobis distance, along a `direction` whose elements have
  /// the variance of a uniform variate.
  void move_from_peak(Column& probe, const FoundBasin& basin, const auto& direction) {
    constexpr double min_distance = 4;
    constexpr double max_distance = 150;
    probe = view_vector(basin.peak) + random_.draw_log_uniform(min_distance, max_distance) /
                                          std::sqrt(probe.size() / 3.0) * direction;
  }

  /// Moves in a random direction, in units of each coordinate's sd given the others.
  void move_isotropically(Column& probe, Index probe_index, const FoundBasin& basin) {
    move_from_peak(probe, basin, view_uniforms(probe_index).cwiseProduct(basin.conditional_sds));
  }

  /// Prefers the directions in which the basin's density falls fastest, since another basin is most
  /// likely to have the higher density there.
  void move_steeply(Column& probe, Index probe_index, const FoundBasin& basin) {
    direction_.noalias() = basin.steep_directions * view_uniforms(probe_index);
    move_from_peak(probe, basin, direction_);
  }

  /// Applies a transformation that often relates modes: a change of scale or sign, a common shift,
  /// an exchange of labels, or a change in a few coordinates.
  void vary_peak(Column& probe, const Eigen::Map<const VectorXd>& peak) {
    const Index d = probe.size();
    probe = peak;
    const Index variation = random_.draw_index(6);
    const double multiplier = 3 * random_.draw_signed_uniform();
    const double offset = std::copysign(draw_radius(), multiplier);
    const Index first = random_.draw_index(d);
    if (variation == 0 || variation == 1) {
      for (Index i = 0; i < d; ++i) {
        if (space_.kinds[i] == CoordinateKind::linear)
          probe[i] = variation == 0 ? multiplier * peak[i] : peak[i] + offset;
      }
    } else if (variation == 2) {
      probe.segment(first, 1 + random_.draw_index(d - first)) *= -1;
    } else if (variation == 3 && !space_.vectors.empty()) {
      exchange_labels(probe);
    } else if (const Index other = (first + 1 + random_.draw_index(std::max<Index>(1, d - 1))) % d;
               variation < 5 && other != first && space_.kinds[other] == space_.kinds[first]) {
      std::swap(probe[first], probe[other]);
    } else {
      for (const Index i : {first, multiplier > 0 ? first : other})
        probe[i] = spread_coordinate(i, random_.draw_signed_uniform(), std::abs(offset));
    }
  }

  /// Makes the unbounded coordinates equal and one scale tiny, where a centred hierarchy has a
  /// pole.
  void collapse_peak(Column& probe, const Eigen::Map<const VectorXd>& peak) {
    probe = peak;
    const double common = peak[random_.draw_index(peak.size())];
    for (Index i = 0; i < probe.size(); ++i) {
      if (space_.kinds[i] == CoordinateKind::linear) probe[i] = common;
    }
    const Index chosen = random_.draw_index(probe.size());
    if (space_.kinds[chosen] == CoordinateKind::logarithm) probe[chosen] = -max_logarithm_radius;
  }

  /// Moves one unbounded coordinate, or all of them, to a value of the data.
  void move_to_data(Column& probe, Index probe_index) {
    fill_box(probe, probe_index, draw_radius());
    const double value = space_.distant_data[random_.draw_index(std::ssize(space_.distant_data))];
    const Index chosen = random_.draw_index(probe.size() + 1);
    for (Index i = 0; i < probe.size(); ++i) {
      if (space_.kinds[i] == CoordinateKind::linear && (i == chosen || chosen == probe.size()))
        probe[i] = value + uniforms_[probe_index + i];
    }
  }

  /// Half of the radii are below about 30.
  double draw_radius() { return std::pow(mode_search_radius, square(random_.draw_uniform())); }

 private:
  [[nodiscard]] Eigen::Map<const VectorXd> view_uniforms(Index probe_index) const {
    return {&uniforms_[probe_index], space_.get_dimension()};
  }

  /// Swaps two elements in all vectors of one size, and takes the complement of each proportion, as
  /// relabelling two components of a mixture does.
  void exchange_labels(Column& probe) {
    const Index size = space_.vectors[random_.draw_index(std::ssize(space_.vectors))].count;
    const Index first = random_.draw_index(size);
    const Index second = (first + 1 + random_.draw_index(size - 1)) % size;
    for (Index i = 0; i < probe.size(); ++i)
      probe[i] *= size == 2 && space_.kinds[i] == CoordinateKind::logit ? -1 : 1;
    for (const Range& vector : space_.vectors) {
      if (std::cmp_equal(vector.count, size))
        std::swap(probe[vector.first + first], probe[vector.first + second]);
    }
  }

  /// `uniform` is in (-1, 1).
  [[nodiscard]] double spread_coordinate(Index i, double uniform, double radius) const {
    switch (space_.kinds[i]) {
      case CoordinateKind::linear:
        return uniform * radius;
      case CoordinateKind::logarithm:
        return uniform * std::min({radius, 1 + std::log(radius), max_logarithm_radius});
      case CoordinateKind::angle:
        return uniform * pi;
      default:
        return 2 * std::atanh(uniform);
    }
  }

  const SearchSpace& space_;
  Random& random_;
  std::vector<double> uniforms_;
  VectorXd direction_;
};

}  // namespace

MatrixXd draw_probes(const SearchSpace& space, std::span<const FoundBasin* const> known,
                     Index count, Random& random) {
  MatrixXd probes(space.get_dimension(), count);
  ProbeSampler sampler(space, count, random);
  for (Index k = 0; k < count; ++k) {
    constexpr Index cycle_length = 8;
    constexpr Index max_collapse_index = 1024;
    Column probe = probes.col(k);
    const Index position = k % cycle_length;
    if (position == 3 && !space.distant_data.empty()) {
      sampler.move_to_data(probe, k);
      continue;
    }
    if (known.empty() || position == 0) {
      sampler.fill_box(probe, k, sampler.draw_radius());
      continue;
    }
    const FoundBasin& basin = *known[k / cycle_length % known.size()];
    // In few dimensions a few random directions suffice, which leaves more probes for variations.
    if (position == 1 || (position == 2 && space.get_dimension() < cycle_length)) {
      sampler.vary_peak(probe, view_vector(basin.peak));
    } else if (position == 2 || position == 4) {
      sampler.fill_box_opposite(probe, k, view_vector(basin.peak));
    } else if (position == 6 && k < max_collapse_index && !space.vectors.empty()) {
      sampler.collapse_peak(probe, view_vector(basin.peak));
    } else if (position == 5) {
      sampler.move_steeply(probe, k, basin);
    } else {
      sampler.move_isotropically(probe, k, basin);
    }
  }
  return probes;
}

}  // namespace hastings::modes
