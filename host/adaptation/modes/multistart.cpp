#include "host/adaptation/modes/multistart.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>

#include "host/adaptation/modes/valley.hpp"
#include "host/adaptation/roughness.hpp"
#include "host/adaptation/warmup_schedule.hpp"
#include "host/statistics/statistics.hpp"

namespace hastings::modes {
namespace {

/// A basin has been found reliably if this many optimisations ended in it.
constexpr int min_reliable_hit_count = 3;

}  // namespace

/// It has external linkage because a coroutine frame contains it.
class Multistart {
 public:
  Multistart(const RunContext& context, const ChainStorage& initial_points)
      : context_(context),
        schedule_(get_schedule(context.config).mode_search),
        space_(context),
        random_(context),
        initial_points_(initial_points),
        budget_(schedule_.evaluations_per_chain * context.config.warmup_chain_count *
                std::max(1.0, space_.get_dimension() / schedule_.budget_dimension)) {}

  Evaluations run(ModeSearchResult& result) {
    co_yield elements_of(run_first_round());
    Index start_count = schedule_.first_start_count;
    while (true) {
      const double cost_per_start = (evaluation_count - screening_count_) / start_count_;
      const double multiple = needs_more_starts() ? schedule_.extension_factor : 1;
      const double affordable_count =
          std::min((multiple * budget_ - (evaluation_count - screening_count_)) / cost_per_start,
                   multiple * schedule_.max_start_count - start_count_);
      // One round always follows the first, so that the first basins are used to screen probes.
      const bool is_second_round = screening_count_ == 0;
      if (affordable_count < schedule_.first_start_count && !is_second_round) break;
      start_count = std::clamp<Index>(static_cast<Index>(affordable_count),
                                      schedule_.first_start_count, 2 * start_count);
      co_yield elements_of(run_round(start_count));
    }
    co_yield elements_of(make_result(result));
  }

  double evaluation_count = 0;

 private:
  /// Starts from initial points. The parameters that the user has set stay fixed until the others
  /// have converged, which keeps those starts in the user's basin.
  Evaluations run_first_round() {
    const std::vector<double> log_densities = initial_points_.compute_log_densities(0, 1);
    std::vector<LocalMaximum> maxima(
        std::min(initial_points_.chain_count, schedule_.first_start_count));
    for (int chain = 0; chain < std::ssize(maxima); ++chain)
      maxima[chain] = {view_vector(initial_points_.get_point(0, chain)), log_densities[chain]};
    const RunConfig& config = context_.config;
    if (!config.init.empty() && !config.starts_at_one_point())
      co_yield elements_of(maximise_locally(space_, maxima, find_initialised_coordinates()));
    co_yield elements_of(optimise_and_classify(std::move(maxima)));
    for (FoundBasin& basin : basins_) {
      if (!config.init.empty()) basin.hit_count += min_reliable_hit_count;
    }
  }

  [[nodiscard]] std::vector<bool> find_initialised_coordinates() const {
    std::vector<bool> is_initialised;
    for (const LayoutEntry& entry : context_.model.layout.entries) {
      for (int i = 0; !entry.variable.is_report && i < entry.get_coordinate_count(); ++i)
        is_initialised.push_back(
            !std::isnan(context_.config.init[entry.binding.first_quantity + i]));
    }
    return is_initialised;
  }

  /// Half of the starts are random probes, and half are those that the basins explain least. If the
  /// basins explain every probe, a probe tests as much as an optimisation, so more are drawn.
  Evaluations run_round(Index start_count) {
    const Index probe_count = std::max<Index>(
        2 * start_count, schedule_.probes_per_chain * context_.config.warmup_chain_count);
    // A narrow mode's basin covers a fraction of the directions that falls steeply with the
    // dimension, until no affordable number of probes helps.
    const Index d = space_.get_dimension();
    constexpr Index max_screened_dimension = 32;
    const std::vector<const FoundBasin*> known = get_significant_basins();
    const Index batch_count = std::min<Index>(schedule_.max_screening_batches,
                                              d > max_screened_dimension ? 4 : 2 + d * d) *
                              (known.size() > 1 ? schedule_.multimodal_screening_factor : 1);
    constexpr double max_cheap_cost = 4000;
    const Index min_batch_count =
        context_.config.evaluation_cost < max_cheap_cost ? schedule_.min_screening_batches : 1;
    std::vector<LocalMaximum> starts;
    std::multimap<double, LocalMaximum, std::greater<>> unexplained;
    const auto needs_more = [&] { return std::ssize(unexplained) < start_count / 2; };
    for (Index batch = 0; batch < min_batch_count || (batch < batch_count && needs_more());
         ++batch) {
      PointBatch probes{draw_probes(space_, known, probe_count, random_)};
      screening_count_ += probe_count;
      co_yield probes;
      const auto make_start = [&](Index k) {
        return LocalMaximum{probes.points.col(k), probes.log_densities[k]};
      };
      for (Index k = 0; k < probe_count && 2 * std::ssize(starts) < start_count; ++k) {
        if (std::isfinite(probes.log_densities[k])) starts.push_back(make_start(k));
      }
      for (const auto [k, score] : find_unexplained_probes(space_, known, probes, start_count / 2))
        unexplained.emplace(score, make_start(k));
    }
    starts.append_range(unexplained | std::views::values | std::views::take(start_count / 2));
    co_yield elements_of(optimise_and_classify(std::move(starts)));
  }

  Evaluations optimise_and_classify(std::vector<LocalMaximum> maxima) {
    co_yield elements_of(maximise_locally(space_, maxima));
    const bool is_first_round = start_count_ == 0;
    start_count_ += std::ssize(maxima);
    std::erase_if(maxima, [](const LocalMaximum& maximum) {
      return !std::isfinite(maximum.approximate_log_mass());
    });
    std::ranges::sort(maxima, std::greater(), &LocalMaximum::log_density);
    const std::vector<const FoundBasin*> previous = get_significant_basins();
    for (const LocalMaximum& maximum : maxima) co_yield elements_of(classify(maximum));
    has_new_basin_ = !is_first_round &&
                     std::ranges::any_of(get_significant_basins(), [&](const FoundBasin* basin) {
                       return basin->is_regular && !std::ranges::contains(previous, basin);
                     });
  }

  /// Adds `maximum` to the basin that contains it, or makes a new basin, or discards it.
  Evaluations classify(const LocalMaximum& maximum) {
    constexpr double max_core_distance = 1;
    constexpr int max_irregular_count = 8;
    // Conditional scales understate a correlated basin's mass, so the margin is wide.
    const double margin = 25 + space_.get_dimension();
    const auto is_smooth = [&] {
      return measure_roughness(context_.model, to_vector(maximum.point),
                               to_vector(maximum.scales)) <= max_roughness;
    };
    if (maximum.log_density > max_log_density_ + 1) {
      if (!is_smooth()) co_return;
      max_log_density_ = maximum.log_density;
      pole_coordinate_ = find_coordinate_at_bound(maximum.point);
    }
    FoundBasin* nearest = nullptr;
    double min_distance = infinity;
    for (FoundBasin& basin : basins_) {
      const double distance = basin.compute_distances(space_, maximum.point)[0];
      if (!(distance < min_distance)) continue;
      min_distance = distance;
      nearest = &basin;
    }
    bool is_known = nearest != nullptr && maximum.log_density < nearest->peak_log_density + 1;
    if (is_known && min_distance > max_core_distance) {
      if (maximum.approximate_log_mass() < best_approximate_log_mass_ - margin) co_return;
      PointBatch line{maximum.point.replicate(1, valley_fractions.size())};
      const VectorXd difference = space_.subtract(view_vector(nearest->peak), maximum.point);
      for (const auto [k, fraction] : std::views::enumerate(valley_fractions))
        line.points.col(k) += fraction * difference;
      co_yield line;
      is_known =
          !is_valley(line.log_densities.minCoeff(), maximum.log_density, nearest->peak_log_density);
    }
    if (is_known) {
      ++nearest->hit_count;
      co_return;
    }

    const bool is_best = maximum.approximate_log_mass() > best_approximate_log_mass_;
    if (!is_best && (irregular_count_ >= max_irregular_count ||
                     std::ssize(get_significant_basins()) > 2 * schedule_.max_basin_count))
      co_return;
    std::optional<FoundBasin> basin;
    if (is_smooth()) {
      const int draw_count = std::max<int>(schedule_.min_draw_count, 8 * space_.get_dimension());
      co_yield elements_of(approximate_basin(space_, maximum, draw_count, random_, basin));
      irregular_count_ += basin && basin->is_regular ? 0 : 1;
    }
    if (!basin ||
        (is_best && !basin->is_regular &&
         lies_beyond_cancellation(context_.model, basin->peak, initial_points_.get_point(0, 0))))
      co_return;
    if (nearest != nullptr && is_false_mode(context_.model, basin->peak, nearest->peak)) co_return;
    best_approximate_log_mass_ =
        std::max(best_approximate_log_mass_, maximum.approximate_log_mass());
    basins_.push_back(std::move(*basin));
  }

  [[nodiscard]] std::optional<int> find_coordinate_at_bound(const VectorXd& point) const {
    constexpr double min_magnitude = 10;
    const auto get_magnitude = [&](int i) {
      return space_.kinds[i] == CoordinateKind::linear ? 0 : std::abs(point[i]);
    };
    const int coordinate =
        std::ranges::max(std::views::iota(0, static_cast<int>(point.size())), {}, get_magnitude);
    return get_magnitude(coordinate) > min_magnitude ? std::optional(coordinate) : std::nullopt;
  }

  /// Returns them by decreasing mass.
  [[nodiscard]] std::vector<const FoundBasin*> get_significant_basins() const {
    std::vector<const FoundBasin*> significant;
    significant.reserve(basins_.size());
    for (const FoundBasin& basin : basins_) significant.push_back(&basin);
    std::ranges::stable_sort(significant, std::greater(), &FoundBasin::log_mass);
    while (!significant.empty() && significant.back()->log_mass <
                                       significant.front()->log_mass + std::log(min_basin_weight))
      significant.pop_back();
    return significant;
  }

  /// Returns true if most optimisations end in no significant basin, or in one that few others
  /// reach.
  [[nodiscard]] bool is_rugged() const {
    int hit_count = 0;
    for (const FoundBasin* basin : get_significant_basins())
      hit_count += basin->hit_count >= min_reliable_hit_count ? basin->hit_count : 0;
    return 2 * hit_count < start_count_;
  }

  /// On a rugged target, a basin with a low `hit_count` suggests others that were not found.
  [[nodiscard]] bool has_unreliable_basin() const {
    constexpr double min_relative_mass = 0.01;
    const std::vector<const FoundBasin*> significant = get_significant_basins();
    return is_rugged() && std::ranges::any_of(significant, [&](const FoundBasin* basin) {
             return basin->is_regular && basin->hit_count < min_reliable_hit_count &&
                    basin->log_mass > significant.front()->log_mass + std::log(min_relative_mass);
           });
  }

  [[nodiscard]] bool is_complete() const {
    return std::ssize(get_significant_basins()) <= schedule_.max_basin_count &&
           !has_unreliable_basin();
  }

  [[nodiscard]] bool needs_more_starts() const {
    // With this many starts for each of several equal basins, a further one would have been found.
    constexpr Index min_starts_per_basin = 12;
    const Index basin_count =
        std::ranges::count_if(get_significant_basins(), &FoundBasin::is_regular);
    return has_new_basin_ || !is_complete() ||
           (basin_count > 1 && start_count_ < min_starts_per_basin * basin_count);
  }

  /// Chains from dispersed starts can find a broad region that has no maximum of its own, so they
  /// are moved only if there is no sign of one, or if they would not find the basins.
  Evaluations make_result(ModeSearchResult& result) {
    for (FoundBasin& basin : basins_) basin.is_reliable = basin.hit_count >= min_reliable_hit_count;
    const std::vector<const FoundBasin*> significant = get_significant_basins();
    result.start_count = start_count_;
    result.is_complete = is_complete();
    result.pole_coordinate = pole_coordinate_;
    result.max_log_density = max_log_density_;
    if (significant.empty()) co_return;

    const FoundBasin& best = *significant.front();
    const bool is_distant = find_distant_coordinates(best).any();
    const bool is_hard_to_reach = is_distant || is_rugged() || !context_.config.init.empty();
    const bool has_several = std::ranges::count_if(significant, &FoundBasin::is_regular) > 1;
    const bool is_seeded =
        result.is_complete && best.is_regular &&
        (has_several || (best.is_accurate && (is_hard_to_reach || !best.has_shoulder)));
    for (const FoundBasin* basin : significant)
      (is_seeded && basin->is_regular ? result.seeded_basins : result.other_basins)
          .push_back(*basin);
    if (!is_seeded && is_distant) co_yield elements_of(translate_initial_points(best, result));
  }

  [[nodiscard]] Eigen::ArrayX<bool> find_distant_coordinates(const FoundBasin& basin) const {
    constexpr double min_distance = 20;
    Eigen::ArrayX<bool> is_distant = view_vector(basin.peak).array().abs() > min_distance;
    for (Index i = 0; i < is_distant.size(); ++i)
      is_distant[i] &= space_.kinds[i] == CoordinateKind::linear;
    return is_distant;
  }

  /// The peak of a hierarchical model is far from its typical points, so only its location is used.
  Evaluations translate_initial_points(const FoundBasin& basin, ModeSearchResult& result) {
    const Eigen::ArrayX<bool> is_distant = find_distant_coordinates(basin);
    PointBatch batch{MatrixXd(space_.get_dimension(), initial_points_.chain_count)};
    for (int i = 0; i < initial_points_.dimension; ++i) {
      for (const auto [chain, value] : std::views::enumerate(initial_points_.get_coordinate(0, i)))
        batch.points(i, chain) =
            is_distant[i] ? basin.peak[i] + random_.draw_signed_uniform() : value;
    }
    co_yield batch;
    std::vector<Index> valid;
    for (Index k = 0; k < batch.size(); ++k) {
      if (std::isfinite(batch.log_densities[k])) valid.push_back(k);
    }
    // The peak of a funnel is distant too, but the translation then lowers the density.
    std::vector<double> translated = to_vector(batch.log_densities);
    std::vector<double> original = initial_points_.compute_log_densities(0, 1);
    if (!(select_quantile(translated, 0.9) > select_quantile(original, 0.9))) co_return;
    result.seeded_basins.push_back(basin);
    result.seeded_basins.back().draws = batch.gather_chains(valid);
  }

  const RunContext& context_;
  const ModeSearchSchedule& schedule_;
  SearchSpace space_;
  Random random_;
  const ChainStorage& initial_points_;
  double budget_;  ///< In evaluations, not counting probes.

  std::deque<FoundBasin> basins_;  ///< Their addresses are stable.
  double best_approximate_log_mass_ = -infinity;
  double max_log_density_ = -infinity;
  std::optional<int> pole_coordinate_;
  double screening_count_ = 0;  ///< The evaluations of probes.
  Index start_count_ = 0;
  int irregular_count_ = 0;
  bool has_new_basin_ = false;  ///< Whether the last round found a significant one.
};

Evaluations find_basins(const RunContext& context, ChainStorage initial_points,
                        ModeSearchResult& result) {
  Multistart search(context, initial_points);
  for (PointBatch& batch : search.run(result)) {
    search.evaluation_count += batch.size();
    co_yield batch;
  }
}

}  // namespace hastings::modes
