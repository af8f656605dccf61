// Finds the probes whose density is too high to belong to any known basin.
#include <algorithm>
#include <array>
#include <cmath>

#include "host/adaptation/modes/search_internal.hpp"
#include "host/statistics/statistics.hpp"

namespace hastings::modes {
namespace {

struct Candidate {
  Index probe;
  Index basin;  ///< The one whose Gaussian is highest at the probe.
  double fall;  ///< Of that Gaussian's log density, from its peak.
  /// How far the probe's log density lies from the expected one towards the peak's, from 0 to 1.
  double excess;
};

constexpr double min_excess = 0.005;

/// Returns the probes that lie outside the mass of each basin, and above its Gaussian.
std::vector<Candidate> compare_with_gaussians(const SearchSpace& space,
                                              std::span<const FoundBasin* const> known,
                                              const PointBatch& probes) {
  const double min_fall = 4 + 0.5 * space.get_dimension();
  const double log_basin_count = std::log(known.size());
  MatrixXd log_gaussians(probes.size(), std::ssize(known));
  for (const auto [index, basin] : std::views::enumerate(known)) {
    log_gaussians.col(index) =
        basin->peak_log_density - 0.5 * basin->compute_distances(space, probes.points);
  }
  std::vector<Candidate> candidates;
  for (Index probe = 0; probe < probes.size(); ++probe) {
    Index basin = 0;
    const double expected = log_gaussians.row(probe).maxCoeff(&basin);
    const double fall = known[basin]->peak_log_density - expected;
    // Where basins overlap, their densities add.
    const double excess = (probes.log_densities[probe] - expected - log_basin_count) / fall;
    if (fall > min_fall && excess > min_excess) candidates.push_back({probe, basin, fall, excess});
  }
  return candidates;
}

/// A basin with heavy tails lies above its Gaussian everywhere. Its density still falls with the
/// distance, so each candidate is compared with those that are slightly nearer to the peak.
void compare_with_neighbours(std::vector<Candidate>& candidates,
                             std::span<const FoundBasin* const> known, const PointBatch& probes) {
  constexpr Index neighbour_count = 5;
  constexpr double max_drop_of_image = 2;
  constexpr double max_fall_ratio = 1.5;
  std::ranges::sort(candidates, {}, [](const Candidate& c) { return std::pair(c.basin, c.fall); });
  for (auto [rank, candidate] : std::views::enumerate(candidates)) {
    // A probe as high as the peak, such as its mirror image, is in another basin.
    const double drop =
        known[candidate.basin]->peak_log_density - probes.log_densities[candidate.probe];
    if (drop < max_drop_of_image) continue;
    const Candidate& nearest = candidates[std::max<Index>(0, rank - neighbour_count)];
    if (rank < neighbour_count || nearest.basin != candidate.basin ||
        candidate.fall > max_fall_ratio * nearest.fall) {
      // With many candidates but no neighbours, the Gaussian is known not to fit.
      if (std::ssize(candidates) > probes.size() / 8) candidate.excess = 0;
      continue;
    }
    std::array<double, neighbour_count> neighbours{};
    for (Index k = 0; k < neighbour_count; ++k)
      neighbours[k] = probes.log_densities[candidates[rank - 1 - k].probe];
    const double expected = select_quantile(neighbours, 0.5);
    candidate.excess = (probes.log_densities[candidate.probe] - expected) /
                       std::max(1.0, known[candidate.basin]->peak_log_density - expected);
  }
  std::erase_if(candidates, [](const Candidate& c) { return !(c.excess > min_excess); });
}

}  // namespace

std::vector<ScoredProbe> find_unexplained_probes(const SearchSpace& space,
                                                 std::span<const FoundBasin* const> known,
                                                 const PointBatch& probes, Index max_count) {
  constexpr std::size_t max_compared_count = 8;
  known = known.first(std::min(known.size(), max_compared_count));
  std::vector<Candidate> candidates;
  if (known.empty()) {
    for (Index probe = 0; probe < probes.size(); ++probe) {
      if (std::isfinite(probes.log_densities[probe]))
        candidates.push_back({probe, 0, 0, probes.log_densities[probe]});
    }
  } else {
    candidates = compare_with_gaussians(space, known, probes);
    if (std::ssize(candidates) > max_count) compare_with_neighbours(candidates, known, probes);
  }
  const auto last = candidates.begin() + std::min(max_count, std::ssize(candidates));
  std::ranges::partial_sort(candidates, last, std::greater(), &Candidate::excess);
  return {std::from_range,
          std::span(candidates.begin(), last) | std::views::transform([](const Candidate& c) {
            return ScoredProbe{c.probe, c.excess};
          })};
}

}  // namespace hastings::modes
