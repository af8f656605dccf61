#include "host/adaptation/improper_density.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

namespace hastings {
namespace {

/// A hierarchical mean without a prior leaves the prior unchanged when it moves with its effects.
/// Returns a coordinate of some unbounded parameters for which that holds.
std::optional<int> find_flat_translation(const BoundModel& model,
                                         const std::vector<double>& point) {
  constexpr std::size_t max_tested_count = 10;
  constexpr double max_change = 1e-3;
  constexpr double offset = 0x1p44;
  std::vector<kernels::VariableBinding> unbounded;
  for (const LayoutEntry& entry : model.layout.entries) {
    if (!entry.variable.is_report && entry.kind == DomainKind::unbounded &&
        entry.binding.size > 0 && unbounded.size() < max_tested_count)
      unbounded.push_back(entry.binding);
  }
  // The offset is added to these values exactly.
  std::vector<double> origin = point;
  for (double& value : origin) value = (value + offset) - offset;
  const double log_prior = model.inspect_point(origin).density.prior;
  for (unsigned subset = 1; subset < 1U << unbounded.size(); ++subset) {
    std::vector<double> moved = origin;
    for (const auto [index, binding] : std::views::enumerate(unbounded)) {
      for (int i = 0; (subset >> index & 1U) != 0 && i < binding.size; ++i)
        moved[binding.first_index + i] += offset;
    }
    if (std::abs(model.inspect_point(std::move(moved)).density.prior - log_prior) < max_change)
      return unbounded[std::countr_zero(subset)].first_index;
  }
  return std::nullopt;
}

}  // namespace

std::optional<int> find_unbounded_coordinate(const ChainStorage& storage,
                                             const RunContext& context) {
  constexpr int max_tested_chains = 16384;
  constexpr int chains_per_tolerated_outlier = 50;
  const int tested_count = std::min(storage.chain_count, max_tested_chains);
  const bool is_f32 = context.config.is_single_precision;
  const Layout& layout = context.model.layout;
  for (int i = 0; i < storage.dimension; ++i) {
    if (layout.get_coordinate_entry(i).kind == DomainKind::periodic) continue;
    const bool linear = layout.is_linear(i);
    const double limit = linear ? (is_f32 ? 1e25 : 1e50) : (is_f32 ? 70 : 600);
    // On a log scale, a vague but proper prior may reach the limit, so only the posterior counts.
    for (int level = linear ? 0 : storage.get_posterior_level(); level < storage.level_count;
         ++level) {
      const auto outlier_count =
          std::ranges::count_if(storage.get_coordinate(level, i).first(tested_count),
                                [&](double y) { return !(std::abs(y) < limit); });
      if (outlier_count * chains_per_tolerated_outlier > tested_count) return i;
    }
  }
  return std::nullopt;
}

std::optional<int> find_improper_prior(const BoundModel& unconstrained,
                                       const std::vector<double>& point) {
  const Layout& layout = unconstrained.layout;
  for (int i = 0; i < layout.dimension; ++i) {
    const LayoutEntry& owner = layout.get_coordinate_entry(i);
    if (owner.kind == DomainKind::integer || owner.kind == DomainKind::periodic) continue;
    const bool linear = layout.is_linear(i);
    // Compares the mass per doubling of the distance at two points near the transform's overflow.
    const auto compute_log_mass = [&](double y) {
      std::vector<double> moved = point;
      moved[i] = y;
      return unconstrained.inspect_point(std::move(moved)).density.prior +
             (linear ? std::log(std::abs(y)) : 0);
    };
    for (const double sign : {-1, 1}) {
      const double near = compute_log_mass(sign * (linear ? 1e50 : 150));
      const double far = compute_log_mass(sign * (linear ? 1e100 : 300));
      if (std::isfinite(far) && !(far < near - 1e-6)) return i;
    }
  }
  return find_flat_translation(unconstrained, point);
}

}  // namespace hastings
