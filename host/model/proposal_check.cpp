// Draws x uniformly from a box and makes one Metropolis-Hastings step to y, with that uniform
// distribution as the target. If the Hastings ratio is correct, an accepted (x, y) is as likely as
// (y, x). Each antisymmetric function of the pair then has a fair sign, so by Hoeffding's
// inequality its self-normalised sum exceeds t with a probability of at most 2 exp(-t^2 / 2).
#include "host/model/proposal_check.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <hastings/error.hpp>
#include <optional>
#include <random>

#include "host/model/point_inspector.hpp"

namespace hastings {
namespace {

struct Interval {
  double lower;
  double upper;
};
using Box = std::vector<Interval>;

struct SelfNormalisedSum {
  void add_term(double term) {
    sum += term;
    square_sum += term * term;
  }
  [[nodiscard]] double get_score() const {
    return square_sum > 0 ? std::abs(sum) / std::sqrt(square_sum) : 0;
  }

  double sum = 0;
  double square_sum = 0;
};

class ProposalTest {
 public:
  explicit ProposalTest(const BoundModel& unconstrained)
      : unconstrained_(unconstrained),
        layout_(unconstrained.layout.to_constrained_space()),
        size_(layout_.parameter_count) {}

  /// Returns the image of the unconstrained points `centre` - `radius` and `centre` + `radius`.
  [[nodiscard]] Box make_box(double centre, double radius) const {
    const auto constrain_diagonal = [&](double coordinate) {
      return unconstrained_
          .inspect_point(std::vector<double>(unconstrained_.layout.dimension, coordinate))
          .quantities;
    };
    const std::vector<double> first = constrain_diagonal(centre - radius);
    const std::vector<double> second = constrain_diagonal(centre + radius);
    Box box;
    for (int i = 0; i < size_; ++i)
      box.push_back({std::min(first[i], second[i]), std::max(first[i], second[i])});
    return box;
  }

  /// Returns the index of a parameter element whose moves within `box` violate detailed balance.
  std::optional<int> find_imbalance(const Box& box) {
    // 2 exp(-6.5^2 / 2) is 1e-9. The second term allows for the number of sums.
    const double max_score = std::sqrt(6.5 * 6.5 + 2 * std::log(size_));
    const double suspicious_score = std::sqrt(2.5 * 2.5 + 2 * std::log(size_));
    const int first_step_count = std::max(256, (1 << 15) / size_);
    constexpr int max_doubling_count = 6;
    constexpr int min_accepted_count = 4096;
    std::vector<SelfNormalisedSum> sums(2 * box.size());
    int accepted_count = 0;
    operation_count_ = 0;
    for (int doubling_count = 0; doubling_count <= max_doubling_count; ++doubling_count) {
      accepted_count += add_steps(box, first_step_count << std::max(0, doubling_count - 1), sums);
      const auto largest = std::ranges::max_element(sums, {}, &SelfNormalisedSum::get_score);
      if (largest->get_score() > max_score) return (largest - sums.begin()) / 2;
      if (largest->get_score() < suspicious_score && accepted_count >= min_accepted_count) break;
    }
    return std::nullopt;
  }

  /// A proposal need only be correct where the model's log density is finite.
  bool is_in_support(const Box& box) {
    constexpr int point_count = 256;
    const BoundModel model{unconstrained_.code, layout_, unconstrained_.data};
    std::vector<double> x(size_);
    for (int i = 0; i < point_count; ++i) {
      if (draw_point(box, x, i % 2 == 0) &&
          !std::isfinite(model.inspect_point(x).get_log_density())) {
        return false;
      }
    }
    return true;
  }

 private:
  /// The last element of a simplex is determined by the others, so the box does not limit it.
  static bool is_dependent(const LayoutEntry& entry, int index) {
    return entry.kind == DomainKind::simplex &&
           index == entry.binding.first_quantity + entry.binding.size - 1;
  }

  /// Calls `visit(entry, index, remainder)` for each element of `x` in order, and returns false if
  /// it does. `remainder` is 1 minus the sum of the earlier elements of `entry`.
  bool visit_elements(std::span<const double> x, const auto& visit) const {
    for (const LayoutEntry& entry : layout_.entries) {
      if (entry.variable.is_report) break;
      double remainder = 1;
      for (int i = 0; i < entry.binding.size; ++i) {
        const int index = entry.binding.first_quantity + i;
        if (!visit(entry, index, remainder)) return false;
        remainder -= x[index];
      }
    }
    return true;
  }

  [[nodiscard]] bool contains_point(const Box& box, std::span<const double> x) const {
    constexpr double sum_tolerance = 1e-5;
    return visit_elements(x, [&](const LayoutEntry& entry, int i, double remainder) {
      if (is_dependent(entry, i)) return x[i] > 0 && std::abs(x[i] - remainder) < sum_tolerance;
      const bool is_ordered =
          entry.kind == DomainKind::ordered || entry.kind == DomainKind::positive_ordered;
      return x[i] >= box[i].lower && x[i] <= box[i].upper &&
             (entry.kind != DomainKind::integer || x[i] == std::floor(x[i])) &&
             (!is_ordered || i == entry.binding.first_quantity || x[i] > x[i - 1]);
    });
  }

  /// Draws `x` from `box`, or from its corners. Returns false if `x` violates a vector's domain.
  bool draw_point(const Box& box, std::span<double> x, bool is_corner = false) {
    visit_elements(x, [&](const LayoutEntry& entry, int i, double remainder) {
      const auto [lower, upper] = box[i];
      const double u = draw_uniform();
      if (is_dependent(entry, i)) {
        x[i] = remainder;
      } else if (is_corner) {
        x[i] = u < 0.5 ? lower : upper;
      } else if (entry.kind == DomainKind::integer) {
        x[i] = lower + std::floor(u * (upper - lower + 1));
      } else {
        x[i] = lower + u * (upper - lower);
      }
      return true;
    });
    return contains_point(box, x);
  }

  double draw_uniform() { return 0.5 * (draw_signed_uniform(rng_) + 1); }

  /// Each element has two sums: of its move, and of the change in its distance from the centre.
  /// Returns the number of accepted steps.
  int add_steps(const Box& box, int step_count, std::vector<SelfNormalisedSum>& sums) {
    InspectedPoint unused;
    PointInspector inspector(unconstrained_.code, layout_, unconstrained_.data.get_data(),
                             unconstrained_.data.get_views<double>(), unused);
    std::vector<double> x(size_);
    std::vector<double> y(3 * x.size());
    inspector.values = y.data();
    // This bounds the time that a costly proposal takes.
    constexpr double max_operation_count = 2e8;
    int accepted_count = 0;
    for (int step = 0; step < step_count && operation_count_ < max_operation_count; ++step) {
      if (!draw_point(box, x)) continue;
      std::ranges::copy(x, y.begin());
      const double log_hastings_ratio = inspector.evaluate_proposal(size_, ++step_index_);
      operation_count_ += inspector.get_operation_count();
      const bool is_accepted =
          contains_point(box, y) &&
          (log_hastings_ratio >= 0 || draw_uniform() < std::exp(log_hastings_ratio));
      if (!is_accepted) continue;
      ++accepted_count;
      for (int i = 0; i < size_; ++i) {
        const double centre = 0.5 * (box[i].lower + box[i].upper);
        const double radial_move = std::abs(y[i] - centre) - std::abs(x[i] - centre);
        // Rounding errors need not have a fair sign.
        const double min_move = 1e-9 * (std::abs(box[i].lower) + std::abs(box[i].upper));
        if (std::abs(y[i] - x[i]) > min_move) sums[2 * i].add_term(y[i] - x[i]);
        if (std::abs(radial_move) > min_move) sums[2 * i + 1].add_term(radial_move);
      }
    }
    return accepted_count;
  }

  const BoundModel& unconstrained_;
  Layout layout_;
  int size_;
  std::mt19937_64 rng_;  ///< The seed is fixed, because the outcome must be reproducible.
  u64 step_index_ = 0;
  double operation_count_ = 0;  ///< In the current box.
};

ModelError make_imbalance_error(const BoundModel& model, int element) {
  const bool claims_symmetry =
      model.code.inspection.proposal_claim == kernels::ProposalClaim::symmetry;
  return ModelError{std::format(
      "{}: its moves of {} violate detailed balance, which would bias the results. {}",
      claims_symmetry ? "the model declares symmetric_proposal, but propose is not symmetric"
                      : "the model's proposal_lpdf is not the log density of propose",
      model.layout.get_quantity_name(element),
      claims_symmetry ? "Remove symmetric_proposal, and define proposal_lpdf(to, from)"
                      : "It must be the density of `to` given `from`, with the Jacobian of any "
                        "transformation and every constant that depends on `from`")};
}

}  // namespace

void check_user_proposal(const BoundModel& unconstrained) {
  if (unconstrained.code.inspection.proposal_claim == kernels::ProposalClaim::none) return;
  // The first boxes suit steps of different sizes. The rest are for a model whose support is
  // smaller than its domains, and are tried only if an imbalance was outside the support.
  constexpr std::array<std::pair<double, double>, 8> centres_and_radii{
      {{0, 2}, {0, 0.5}, {0, 6}, {1, 0.9}, {-1, 0.9}, {0.5, 0.4}, {0, 0.1}, {5, 4}}};
  constexpr int default_box_count = 3;
  ProposalTest test(unconstrained);
  bool has_restricted_support = false;
  for (int box_count = 0; const auto& [centre, radius] : centres_and_radii) {
    if (++box_count > default_box_count && !has_restricted_support) return;
    const Box box = test.make_box(centre, radius);
    try {
      const std::optional<int> element = test.find_imbalance(box);
      if (!element) continue;
      if (test.is_in_support(box)) throw make_imbalance_error(unconstrained, *element);
    } catch (const InspectionError& error) {
      if (test.is_in_support(box)) throw ModelError("in propose, " + error.message);
    }
    has_restricted_support = true;
  }
}

}  // namespace hastings
