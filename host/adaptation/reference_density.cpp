#include "host/adaptation/reference_density.hpp"

#include <algorithm>
#include <cmath>
#include <hastings/kernels/reference_density.hpp>

namespace hastings {

std::vector<double> make_reference_density(const ModeSearchResult& search, const Layout& layout) {
  constexpr double sds_per_basin = 10;
  constexpr double default_linear_sd = 30;
  constexpr double default_transformed_sd = 3;
  const int d = layout.dimension;
  std::vector<double> reference(2 * d);
  for (int i = 0; i < d; ++i) {
    const DomainKind kind = layout.get_coordinate_entry(i).kind;
    if (kind == DomainKind::periodic || kind == DomainKind::integer) continue;
    double lower = infinity;
    double upper = -infinity;
    for (const auto* basins : {&search.seeded_basins, &search.other_basins}) {
      for (const Basin& basin : *basins) {
        double variance = 0;
        for (int j = 0; j <= i; ++j) variance += square(basin.factor[j * d + i]);
        const double margin =
            layout.is_linear(i) ? sds_per_basin * std::sqrt(variance) : default_transformed_sd;
        lower = std::min(lower, basin.centre[i] - margin);
        upper = std::max(upper, basin.centre[i] + margin);
      }
    }
    if (lower > upper) {
      upper = layout.is_linear(i) ? default_linear_sd : default_transformed_sd;
      lower = -upper;
    }
    reference[2 * i] = 0.5 * (lower + upper);
    reference[2 * i + 1] = 2 / (upper - lower);
  }
  return reference;
}

void apply_reference_density(ChainStorage& storage, std::span<const double> reference) {
  if (reference.empty()) return;
  for (int level = 0; level < storage.level_count; ++level) {
    for (int chain = 0; chain < storage.chain_count; ++chain) {
      double& prior = storage.get_row(level, kernels::prior_row)[chain];
      double& likelihood = storage.get_row(level, kernels::likelihood_row)[chain];
      const kernels::Density<double> density =
          kernels::ReferenceDensity<double>{reference.data()}.apply_to(
              kernels::Density<double>{prior, likelihood}, storage.get_point(level, chain));
      prior = density.prior;
      likelihood = density.likelihood;
    }
  }
}

}  // namespace hastings
