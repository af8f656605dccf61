#include "host/diagnostics/precision.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <hastings/error.hpp>

#include "host/adaptation/roughness.hpp"
#include "host/statistics/statistics.hpp"

namespace hastings {

void check_single_precision(const RunContext& context, const ChainStorage& storage,
                            const Draws& draws) {
  constexpr double max_error_per_sd = 0.05;
  constexpr std::size_t max_tested_chains = 64;
  const BoundModel& model = context.model;
  const auto throw_precision_error = [&](const std::string& reason) {
    throw InputError(std::format(
        "f32 is too coarse for this model: {}. Use --precision f64, or shift and scale the model's "
        "numbers to lie near 1",
        reason));
  };

  const std::size_t chain_count = std::min(draws.chains, max_tested_chains);
  const std::size_t last_draw = draws.size() - 1;
  const int reported_count = model.layout.reported_count;
  std::vector<double> log_density_errors;
  std::vector<std::vector<double>> exact_values(reported_count);
  double squared_change_sum = 0;
  for (std::size_t chain = 0; chain < chain_count; ++chain) {
    std::vector<double> x =
        storage.get_point(storage.get_posterior_level(), static_cast<int>(chain));
    const InspectedPoint exact = model.inspect_point(x);
    log_density_errors.push_back(draws(last_draw, chain, reported_count) - exact.get_log_density());
    for (int q = 0; q < reported_count; ++q) exact_values[q].push_back(exact.quantities[q]);

    // Measures the change in the log density between adjacent floats. The bits of `chain` choose
    // the direction of each coordinate.
    for (std::size_t i = 0; i < x.size(); ++i) {
      if (model.layout.get_coordinate_entry(static_cast<int>(i)).variable.is_integer) continue;
      x[i] = std::nextafter(static_cast<float>(x[i]), (chain >> i % 6) % 2 == 0 ? 1e38F : -1e38F);
    }
    const double change =
        model.inspect_point(std::move(x)).get_log_density() - exact.get_log_density();
    if (std::isfinite(change)) squared_change_sum += change * change;
  }

  // A constant error is harmless, but a few chains cannot show that it is constant, so the rounding
  // error of the log density itself is a lower bound.
  const double rounding_error = 0x1p-25 * std::abs(draws(last_draw, 0, reported_count));
  const double noise =
      std::max({chain_count > 1 ? std::sqrt(compute_moments(log_density_errors).variance)
                                : std::abs(log_density_errors[0]),
                std::sqrt(squared_change_sum / chain_count), rounding_error});
  if (!(noise < max_roughness))
    throw_precision_error(std::format("rounding changes its log density by about {:.2g}", noise));

  for (int q = 0; q < reported_count; ++q) {
    std::vector<double> value_errors = exact_values[q];
    for (std::size_t chain = 0; chain < chain_count; ++chain)
      value_errors[chain] -= draws(last_draw, chain, q);
    const double sd = std::sqrt(compute_moments(exact_values[q]).variance);
    const double error_sd = std::sqrt(compute_moments(value_errors).variance);
    if (error_sd > max_error_per_sd * sd && sd > 1e-13 * std::abs(exact_values[q][0])) {
      throw_precision_error(std::format("rounding moves {} by {:.2g}, and its sd is {:.2g}",
                                        model.layout.get_quantity_name(q), error_sd, sd));
    }
  }
}

}  // namespace hastings
