// Measures the rounding noise of a model's log density. A formula that cancels can have false modes
// that consist of noise alone.
#pragma once

#include <span>

#include "host/model/inspection.hpp"

namespace hastings {

/// Uncorrelated noise in the log density causes negligible bias up to about this sd.
inline constexpr double max_roughness = 0.1;

std::vector<double> interpolate_points(std::span<const double> from, std::span<const double> to,
                                       double fraction);

/// Returns the sd of the noise in the f64 log density at `point`, from its differences over a tiny
/// fraction of `scales`, the target's sd in each coordinate. One jump or kink does not count.
double measure_roughness(const BoundModel& model, std::span<const double> point,
                         std::span<const double> scales);

/// Returns true if the log density has lost its precision by cancellation at `point`, or if it
/// overflows much nearer to `point` than `reference` is.
bool is_false_mode(const BoundModel& model, std::span<const double> point,
                   std::span<const double> reference);

/// As `is_false_mode`, but also for the
/// line from `point` to `reference`. Beyond such a region it can be smooth again, but still false.
bool lies_beyond_cancellation(const BoundModel& model, std::span<const double> point,
                              std::span<const double> reference);

}  // namespace hastings
