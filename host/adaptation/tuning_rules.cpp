#include "host/adaptation/tuning_rules.hpp"

#include <algorithm>
#include <cmath>

namespace hastings {

double get_optimal_walk_scale(int dimension) { return 2.38 / std::sqrt(dimension); }

double get_optimal_walk_acceptance(int dimension) { return 0.234 + 0.2 / dimension; }

double compute_scale_factor(double acceptance_rate, double target_rate) {
  // A rate near zero only bounds the scale from above, so the scale then shrinks by a large factor.
  constexpr double rate_floor = 0.005;
  constexpr double shrink_exponent = 0.6;
  constexpr double growth_gain = 2.5;
  return acceptance_rate < target_rate
             ? std::pow((acceptance_rate + rate_floor) / (target_rate + rate_floor),
                        shrink_exponent)
             : std::exp(growth_gain * (acceptance_rate - target_rate));
}

double compute_walk_scale_factor(double scale, double acceptance_rate, int dimension) {
  constexpr double min_scale = 1e-5;
  return std::max(compute_scale_factor(acceptance_rate, get_optimal_walk_acceptance(dimension)),
                  min_scale / scale);
}

double carry_over_walk_scale(double previous_scale, int dimension) {
  constexpr double max_multiple_of_optimal = 4;
  return std::min(previous_scale, max_multiple_of_optimal * get_optimal_walk_scale(dimension));
}

bool is_full_refit_due(const RunConfig& config, const Window& window,
                       double independence_acceptance) {
  const WarmupSchedule& schedule = get_schedule(config);
  if (window.is_final_stage) {
    return window.index == schedule.final_refit_window ||
           (window.index == 0 && independence_acceptance < schedule.poor_fit_acceptance);
  }
  if (window.index == 0) return false;
  if (window.has_new_mode && window.index < schedule.windows_per_new_mode) return true;
  return schedule.full_refit_period > 0 && window.index % schedule.full_refit_period == 0;
}

int choose_snapshot_count(const ChainStorage& storage, const Window& window, bool is_full_refit) {
  if (window.is_final_stage) return SampleHistory::max_snapshot_count;
  constexpr int points_per_coordinate = 64;
  constexpr int max_base_count = 3;
  constexpr int small_population_size = 512;
  return std::clamp(points_per_coordinate * storage.dimension / storage.chain_count, 1,
                    max_base_count) +
         (storage.chain_count < small_population_size ? max_base_count : 0) +
         (is_full_refit ? 1 : 0);
}

}  // namespace hastings
