// L-BFGS from many starts in lockstep, on central differences whose steps follow the curvature. The
// same differences give a diagonal preconditioner, so the result does not depend on the units.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "host/adaptation/modes/search_internal.hpp"

namespace hastings::modes {
namespace {

/// The line search evaluates these multiples of the quasi-Newton step at once.
constexpr std::array step_lengths{1.0, 2.0, 5.0, 0.5, 0.2, 0.04, 0.003};
constexpr Index step_length_count = step_lengths.size();

/// A transformed coordinate moves at most this far in one step, and is not followed beyond
/// `max_transformed_magnitude`, so that the model is not evaluated near overflow.
constexpr double max_transformed_step = 3;
constexpr double max_transformed_magnitude = 60;

constexpr double gain_tolerance = 1e-6;

}  // namespace

/// One start of the optimiser. It has external linkage because a coroutine frame contains it.
class Ascent {
 public:
  Ascent(const SearchSpace& space, LocalMaximum& state, const std::vector<bool>& is_fixed)
      : space_(&space),
        state_(&state),
        is_fixed_(&is_fixed),
        steps_(1e-4 + 1e-10 * state.point.array().abs()),
        gradient_(VectorXd::Zero(state.point.size())),
        moves_(state.point.size(), std::min<Index>(state.point.size() + 2, max_history_length)),
        gradient_changes_(moves_.rows(), moves_.cols()) {
    state.scales = ArrayXd::Ones(state.point.size());
  }

  [[nodiscard]] bool is_finished() const { return is_finished_; }

  /// Writes the 2 d points of the central differences, from column `first` on.
  void write_difference_points(MatrixXd& points, Index first) {
    const VectorXd& x = state_->point;
    points.middleCols(first, 2 * x.size()).colwise() = x;
    for (Index i = 0; i < x.size(); ++i) {
      steps_[i] = std::max(steps_[i], get_min_step(i));
      points(i, first + 2 * i) += steps_[i];
      points(i, first + 2 * i + 1) -= steps_[i];
    }
  }

  void update_direction(const double* log_densities) {
    const Index slot = history_count_ % moves_.cols();
    change_ = gradient_;
    update_derivatives(log_densities);
    change_ -= gradient_;
    if (has_moved_ && change_.dot(direction_) > 0) {
      moves_.col(slot) = direction_;
      gradient_changes_.col(slot) = change_;
      ++history_count_;
    }
    apply_inverse_hessian();
    double excess = 1;
    for (Index i = 0; i < direction_.size(); ++i) {
      if (space_->kinds[i] != CoordinateKind::linear)
        excess = std::max(excess, std::abs(direction_[i]) / max_transformed_step);
    }
    const double predicted_gain = 0.5 * gradient_.dot(direction_);
    direction_ /= excess;
    is_finished_ = !std::isfinite(predicted_gain) ||
                   (are_steps_settled_ && predicted_gain < 0.1 * gain_tolerance);
  }

  void write_line_points(MatrixXd& points, Index first) const {
    for (Index k = 0; k < step_length_count; ++k)
      points.col(first + k) = state_->point + step_lengths[k] * direction_;
  }

  void take_best_step(const double* log_densities) {
    const double* best = std::max_element(log_densities, log_densities + step_length_count);
    const double gain = *best - state_->log_density;
    has_moved_ = gain > 0;
    if (has_moved_) {
      direction_ *= step_lengths[best - log_densities];
      state_->point += direction_;
      state_->log_density = *best;
    } else {
      history_count_ = 0;
    }
    constexpr int max_stall_count = 2;
    constexpr int max_unsettled_stall_count = 6;
    stall_count_ = gain > gain_tolerance ? 0 : stall_count_ + 1;
    is_finished_ =
        stall_count_ >= (are_steps_settled_ ? max_stall_count : max_unsettled_stall_count);
    for (Index i = 0; i < direction_.size(); ++i) {
      is_finished_ |= space_->kinds[i] != CoordinateKind::linear &&
                      std::abs(state_->point[i]) > max_transformed_magnitude;
    }
  }

 private:
  static constexpr Index max_history_length = 32;

  /// The density is a step function of an integer's coordinate, so its differences span a fixed
  /// part of the range.
  [[nodiscard]] double get_min_step(Index i) const {
    constexpr double integer_step = 0.2;
    return space_->kinds[i] == CoordinateKind::integer
               ? integer_step
               : 16 * space_->epsilon * std::max(std::abs(state_->point[i]), 1e-30);
  }

  /// Sets the gradient and the scales, and moves each step towards the one whose second difference
  /// is `target`: small, but far above the rounding error of the log density.
  void update_derivatives(const double* log_densities) {
    constexpr double max_step_change = 64;
    constexpr double max_linear_step = 1e15;
    const double centre = state_->log_density;
    const double target = std::max(1e-4, 512 * space_->epsilon * std::abs(centre));
    are_steps_settled_ = true;
    for (Index i = 0; i < steps_.size(); ++i) {
      double above = log_densities[2 * i] - centre;
      double below = log_densities[2 * i + 1] - centre;
      const double step = steps_[i];
      double multiplier = 1 / max_step_change;
      if (std::isfinite(above + below)) {
        const double curvature =
            std::max(std::abs(above + below), target / square(max_step_change));
        state_->scales[i] = step / std::sqrt(curvature);
        multiplier = std::max(multiplier, std::sqrt(target / curvature));
      } else {
        // At the edge of the support, the gradient may only point inwards.
        above = std::isfinite(above) ? std::max(above, 0.0) : 0;
        below = std::isfinite(below) ? std::max(below, 0.0) : 0;
        state_->scales[i] = step / std::sqrt(target);
        multiplier = 1;
      }
      gradient_[i] = !is_fixed_->empty() && (*is_fixed_)[i] ? 0 : (above - below) / (2 * step);
      const bool is_linear = space_->kinds[i] == CoordinateKind::linear;
      steps_[i] =
          std::max(std::min(step * multiplier, is_linear ? max_linear_step : 0.5), get_min_step(i));
      are_steps_settled_ &= steps_[i] < 8 * step && step < 8 * steps_[i];
    }
  }

  /// The two-loop recursion.
  void apply_inverse_hessian() {
    const Index length = std::min(history_count_, moves_.cols());
    std::array<double, max_history_length> coefficients{};
    std::array<double, max_history_length> curvatures{};
    const auto get_slot = [&](Index age) { return (history_count_ - 1 - age) % moves_.cols(); };
    direction_ = gradient_;
    for (Index age = 0; age < length; ++age) {
      const auto move = moves_.col(get_slot(age));
      const auto change = gradient_changes_.col(get_slot(age));
      curvatures[age] = move.dot(change);
      coefficients[age] = move.dot(direction_) / curvatures[age];
      direction_ -= coefficients[age] * change;
    }
    direction_.array() *= state_->scales.square();
    for (Index age = length - 1; age >= 0; --age) {
      const double projection = gradient_changes_.col(get_slot(age)).dot(direction_);
      direction_ += (coefficients[age] - projection / curvatures[age]) * moves_.col(get_slot(age));
    }
  }

  const SearchSpace* space_;
  LocalMaximum* state_;
  const std::vector<bool>* is_fixed_;
  ArrayXd steps_;
  VectorXd gradient_;
  VectorXd change_;
  VectorXd direction_;  ///< The quasi-Newton step, or the last move once that has been taken.
  // Ring buffers with a column per iteration:
  MatrixXd moves_;
  MatrixXd gradient_changes_;
  Index history_count_ = 0;
  int stall_count_ = 0;
  bool has_moved_ = false;
  bool are_steps_settled_ = false;
  bool is_finished_ = false;
};

Evaluations maximise_locally(const SearchSpace& space, std::span<LocalMaximum> maxima,
                             std::vector<bool> is_fixed) {
  const Index d = space.get_dimension();
  const Index max_iteration_count = std::min<Index>(50 + 5 * d, 300);
  std::vector<Ascent> ascents;
  ascents.reserve(maxima.size());
  for (LocalMaximum& maximum : maxima) ascents.emplace_back(space, maximum, is_fixed);

  PointBatch batch;
  for (Index iteration = 0; iteration < max_iteration_count && !ascents.empty(); ++iteration) {
    batch.points.resize(d, 2 * d * std::ssize(ascents));
    for (auto [k, ascent] : std::views::enumerate(ascents))
      ascent.write_difference_points(batch.points, 2 * d * k);
    co_yield batch;
    for (auto [k, ascent] : std::views::enumerate(ascents))
      ascent.update_direction(&batch.log_densities[2 * d * k]);
    std::erase_if(ascents, std::mem_fn(&Ascent::is_finished));

    batch.points.resize(d, step_length_count * std::ssize(ascents));
    for (auto [k, ascent] : std::views::enumerate(ascents))
      ascent.write_line_points(batch.points, step_length_count * k);
    co_yield batch;
    for (auto [k, ascent] : std::views::enumerate(ascents))
      ascent.take_best_step(&batch.log_densities[step_length_count * k]);
    std::erase_if(ascents, std::mem_fn(&Ascent::is_finished));
  }
}

}  // namespace hastings::modes
