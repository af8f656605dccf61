#include "host/diagnostics/density_faults.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <hastings/error.hpp>
#include <numeric>

#include "host/adaptation/chain_initializer.hpp"
#include "host/adaptation/false_modes.hpp"
#include "host/adaptation/roughness.hpp"
#include "host/diagnostics/support_edge.hpp"
#include "host/statistics/statistics.hpp"
#include "host/support/format.hpp"

namespace hastings {
namespace {

constexpr double unit_roundoff = 0x1p-53;

double find_median_log_density(const ChainStorage& storage) {
  std::vector<double> log_densities =
      storage.compute_log_densities(storage.get_posterior_level(), 1);
  return select_quantile(log_densities, 0.5);
}

class DensityChecker {
 public:
  DensityChecker(const RunContext& context, const ChainStorage& storage, int level)
      : context_(context),
        model_(context.model),
        storage_(storage),
        level_(level),
        chain_count_(std::min(storage.chain_count, max_tested_chains)),
        log_densities_(storage.compute_log_densities(level_, 1)) {
    log_densities_.resize(chain_count_);
    for (int i = 0; i < storage.dimension; ++i) {
      const double sd =
          chain_count_ > 1 ? std::sqrt(compute_moments(get_coordinate(i)).variance) : 0;
      scales_.push_back(std::isfinite(sd) ? sd : 0);
    }
  }

  [[nodiscard]] std::optional<Diagnostic> check_magnitude() const {
    const double median = find_median_log_density(storage_);
    const double spacing = unit_roundoff * std::abs(median);
    if (spacing < max_roughness) return std::nullopt;
    return Diagnostic{
        DiagnosticCode::rough_density,
        {},
        std::format(
            "The log density has a magnitude of {:.3g}, so f64 rounds it by about {:.2g} and "
            "the estimates are unreliable. Look for a wrong value in the data, such as a "
            "code for a missing one, or remove a constant term from the density.",
            std::abs(median), spacing)};
  }

  [[nodiscard]] std::optional<Diagnostic> check_resolution() const {
    constexpr double max_spacing_per_sd = 0.2;
    constexpr int min_chain_count = 8;
    for (int i = 0; chain_count_ >= min_chain_count && i < storage_.dimension; ++i) {
      const double value = get_coordinate(i).front();
      if (scales_[i] == 0 || 0x1p-52 * std::abs(value) < max_spacing_per_sd * scales_[i]) continue;
      const std::string name = model_.layout.get_coordinate_name(i);
      return Diagnostic{DiagnosticCode::rough_density,
                        {name},
                        std::format("f64 cannot resolve {0}, whose sd is {1:.2g} at a value of "
                                    "{2:.3g}. Make the parameter an offset from that value.",
                                    name, scales_[i], value)};
    }
    return std::nullopt;
  }

  /// A chain that reaches a false mode stays there, so the densest chain is tested first.
  [[nodiscard]] std::optional<Diagnostic> check_roughness() const {
    const int tested_count = std::min(chain_count_, context_.config.is_grouped ? 2 : 12);
    const auto densest = std::ranges::max_element(log_densities_) - log_densities_.begin();
    for (int k = 0; k < tested_count; ++k) {
      const std::vector<double> point =
          get_point(k == 0 ? static_cast<int>(densest) : k * chain_count_ / tested_count);
      // An sd that spans several modes would make the steps too long, so they are also reduced.
      std::vector<double> scales = scales_;
      if (measure_roughness(model_, point, scales) <= max_roughness) continue;
      for (double& scale : scales) scale *= 1e-7;
      const double noise = measure_roughness(model_, point, scales);
      if (noise <= max_roughness) continue;
      return Diagnostic{
          DiagnosticCode::rough_density,
          {},
          std::format(
              "Rounding changes the log density by about {:.2g} at {}, so the chains follow "
              "noise. Look for a difference of nearly equal terms, such as lgamma or lbeta "
              "of a large argument; use a built-in density, or bound the parameter.",
              noise, format_point(point))};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Diagnostic> check_false_modes() const {
    const std::vector<int> chains = find_chains_in_false_modes(storage_, model_);
    if (chains.empty()) return std::nullopt;
    return Diagnostic{
        DiagnosticCode::rough_density,
        {},
        std::format(
            "Chains have reached a false mode at {}, where the model's formula loses its "
            "precision or is about to overflow. Use a built-in density or a log form, such as "
            "log_Phi or log1m_exp, or bound the parameter.",
            format_point(get_point(chains.front())))};
  }

  /// A transform saturates where its value rounds to a bound, and the mass beyond is lost.
  [[nodiscard]] std::optional<Diagnostic> check_bounds() const {
    constexpr double tail_fraction = 0.002;
    const Layout& layout = model_.layout;
    std::vector<int> chains(chain_count_);
    std::ranges::iota(chains, 0);
    for (int i = 0; i < storage_.dimension; ++i) {
      const LayoutEntry& entry = layout.get_coordinate_entry(i);
      if (layout.is_linear(i) || entry.kind == DomainKind::integer ||
          entry.kind == DomainKind::periodic || entry.kind == DomainKind::simplex)
        continue;
      const int quantity = entry.binding.first_quantity + i - entry.binding.first_index;
      for (const double sign : {-1, 1}) {
        const auto extreme = chains.begin() + static_cast<int>(tail_fraction * chain_count_);
        std::ranges::nth_element(chains, extreme, std::greater(),
                                 [&](int chain) { return sign * get_coordinate(i)[chain]; });
        const std::optional<double> bound = find_saturation(*extreme, i, quantity, sign);
        if (!bound) continue;
        const std::string name = layout.get_quantity_name(quantity);
        return Diagnostic{
            DiagnosticCode::mass_at_bound,
            {name},
            std::format("{} has mass closer to its bound {} than floating point can represent, so "
                        "the estimates are biased. Give it a prior with less mass there, or sample "
                        "its logarithm or logit as an unbounded parameter.",
                        name, format_number(*bound))};
      }
    }
    return std::nullopt;
  }

  /// Steps from chains until the log density is not finite, and then bisects to the edge of that
  /// region. If the density falls to zero there, the region is outside the support and harmless.
  [[nodiscard]] std::optional<Diagnostic> check_edges(bool has_nan_rejections) const {
    constexpr int max_trial_count = 512;
    constexpr double max_edge_mass = 0.004;
    constexpr double max_log_ratio_to_overflow = 10;
    const int trial_count = std::min(max_trial_count, 16 * chain_count_);
    const double step = std::min(1.0, 2 / std::sqrt(storage_.dimension));
    // Most models have no edge, or only intended ones, so the test ends early unless it finds a
    // fault.
    bool has_fault = has_nan_rejections;
    const int pilot_count = context_.config.is_grouped ? 8 : 96;
    int intended_count = 0;
    double edge_mass = 0;
    for (int trial = 0; trial < (has_fault ? trial_count : pilot_count); ++trial) {
      const int chain = trial % chain_count_;
      // The difference between two chains has the target's scale and correlations.
      const std::vector<double> first = get_point((7 * trial + 1) % chain_count_);
      const std::vector<double> second =
          get_point((11 * trial + trial / chain_count_) % chain_count_);
      std::vector<double> outside = get_point(chain);
      for (std::size_t i = 0; i < outside.size(); ++i) outside[i] += step * (first[i] - second[i]);
      const InspectedPoint end = model_.inspect_point(outside);
      const bool is_likely_intended =
          end.get_log_density() == -infinity && edge_mass == 0 && 8 * intended_count >= pilot_count;
      if (is_inside_support(end) || is_likely_intended) continue;

      const SupportEdge edge = find_support_edge(model_, get_point(chain), std::move(outside));
      const double log_ratio = edge.inner_log_density - log_densities_[chain];
      const double value = edge.outer_point.get_log_density();
      if (value == infinity && log_ratio > -max_log_ratio_to_overflow)
        throw make_infinite_density_error(model_.format_point(edge.outer_point));
      if (value == -infinity && !edge.is_rounding_artefact) {
        ++intended_count;
        continue;
      }
      has_fault = true;
      edge_mass += std::exp(std::min(log_ratio, 0.0)) / (trial_count * step);
      if (edge_mass < max_edge_mass) continue;
      const std::string location = model_.format_point(edge.outer_point);
      constexpr std::string_view log_forms =
          "use a log form such as log1p_exp, log_inv_logit, log_sum_exp or log_Phi";
      if (value == -infinity) {
        return Diagnostic{DiagnosticCode::rough_density,
                          {},
                          std::format("A term overflows or rounds to 0 at {}, so the log density "
                                      "becomes -infinity where it "
                                      "is still high, and the mass beyond is missing; {}.",
                                      location, log_forms)};
      }
      return Diagnostic{
          DiagnosticCode::nan_region,
          {},
          std::format(
              "The log density becomes NaN at {}, where it is still high, so the mass beyond "
              "is missing. If that is an overflow, {}. If it is a boundary, declare it as the "
              "parameter's domain, or "
              "add -infinity beyond it.",
              location, log_forms)};
    }
    return std::nullopt;
  }

 private:
  static constexpr int max_tested_chains = 4096;

  /// Returns the bound if `quantity` is within about a thousand ulps of it in `chain`.
  [[nodiscard]] std::optional<double> find_saturation(int chain, int coordinate, int quantity,
                                                      double sign) const {
    constexpr double log_margin = 7;
    const auto compute_value = [&](double shift) {
      std::vector<double> point = get_point(chain);
      point[coordinate] += sign * shift;
      const double value = model_.inspect_point(std::move(point)).quantities[quantity];
      return context_.config.is_single_precision ? static_cast<float>(value) : value;
    };
    const double bound = compute_value(log_margin);
    if (!std::isfinite(bound) || bound != compute_value(2 * log_margin)) return std::nullopt;
    return bound;
  }

  [[nodiscard]] std::span<const double> get_coordinate(int i) const {
    return storage_.get_coordinate(level_, i).first(chain_count_);
  }
  [[nodiscard]] std::vector<double> get_point(int chain) const {
    return storage_.get_point(level_, chain);
  }
  [[nodiscard]] std::string format_point(const std::vector<double>& point) const {
    return model_.format_point(model_.inspect_point(point));
  }

  const RunContext& context_;
  const BoundModel& model_;
  const ChainStorage& storage_;
  int level_;
  int chain_count_;
  std::vector<double> log_densities_;
  std::vector<double> scales_;  ///< The sd of each coordinate over the chains.
};

}  // namespace

bool has_absorbed_terms(const ChainStorage& storage) {
  return -unit_roundoff * find_median_log_density(storage) >= max_roughness;
}

std::optional<std::string> find_prior_out_of_range(const RunContext& context,
                                                   const ChainStorage& storage) {
  // The range of a logarithm ends at about 700, and at 88 in f32.
  const double max_logarithm = context.config.is_single_precision ? 70 : 600;
  constexpr double max_spread_ratio = 1e11;
  const Layout& layout = context.model.layout;
  const auto compute_spread = [&](int level, int coordinate) {
    std::vector values(std::from_range, storage.get_coordinate(level, coordinate));
    return select_quantile(values, 0.75) - select_quantile(values, 0.25);
  };
  for (int i = 0; i < storage.dimension; ++i) {
    const double posterior_spread = compute_spread(storage.get_posterior_level(), i);
    const bool is_out_of_range =
        layout.is_linear(i)
            ? posterior_spread > 0 && compute_spread(0, i) > max_spread_ratio * posterior_spread
            : std::ranges::count_if(storage.get_coordinate(0, i), [&](double y) {
                return std::abs(y) > max_logarithm;
              }) > storage.chain_count / 500;
    if (is_out_of_range) return layout.get_coordinate_name(i);
  }
  return DensityChecker(context, storage, 0).check_bounds().transform([](const Diagnostic& fault) {
    return fault.quantities.front();
  });
}

std::optional<Diagnostic> find_density_fault(const RunContext& context, const ChainStorage& storage,
                                             bool has_nan_rejections) {
  const DensityChecker checker(context, storage, storage.get_posterior_level());
  return checker.check_magnitude()
      .or_else([&] { return checker.check_bounds(); })
      .or_else([&] { return checker.check_resolution(); })
      .or_else([&] { return checker.check_roughness(); })
      .or_else([&] { return checker.check_edges(has_nan_rejections); })
      .or_else([&] { return checker.check_false_modes(); });
}

}  // namespace hastings
