#include "host/adaptation/modes/basin_mixture.hpp"

#include <algorithm>
#include <cmath>

#include "host/adaptation/modes/basin_set.hpp"
#include "host/adaptation/modes/search_internal.hpp"

namespace hastings {
namespace modes {
namespace {

using fitting::Component;
using fitting::Mixture;

/// This much of the proposal's weight is spread evenly, so that light basins are proposed too.
constexpr double even_weight = 0.06;

/// One basin's part of the mixture, in that basin's standardised coordinates.
struct BasinFit {
  const Basin* basin;
  double weight;
  MatrixXd z;  ///< The basin's training samples.
  std::vector<Component> components;
};

/// The map is that of the first, heaviest basin.
TransportMixture combine_fits(std::span<const BasinFit> fits, const Mixture& tails) {
  const Basin& first = *fits.front().basin;
  const MatrixXd inverse = fitting::invert_lower_triangular<MatrixXd>(view_factor(first));
  Mixture mixture{{}, tails.degrees_of_freedom, tails.covariance_scale};
  for (const BasinFit& fit : fits) {
    const MatrixXd to_latent = inverse * view_factor(*fit.basin);
    const VectorXd offset = inverse * (view_vector(fit.basin->centre) - view_vector(first.centre));
    for (const Component& component : fit.components) {
      const MatrixXd factor = to_latent * component.cholesky_factor.cast<double>();
      mixture.components.push_back(
          {fit.weight * component.weight,
           (offset + to_latent * component.mean.cast<double>()).cast<float>(), factor.cast<float>(),
           fitting::invert_lower_triangular(factor).cast<float>(),
           factor.diagonal().array().log().sum()});
    }
  }
  TransportMixture proposal;
  proposal.shape = MatrixShape::lower;
  proposal.centre = first.centre;
  fitting::append_rows<MatrixXd>(proposal.factor, view_factor(first));
  fitting::append_rows(proposal.inverse_factor, inverse);
  mixture.apply_to(proposal);
  return proposal;
}

}  // namespace
}  // namespace modes

TransportMixture fit_basin_mixture(std::span<const Basin> basins,
                                   const TrainValidationSplit& samples) {
  using namespace modes;
  const int d = samples.training.dimension;
  const std::vector<int> indices = assign_to_basins(basins, samples.training);
  const Component standard{1, Eigen::VectorXf::Zero(d), Eigen::MatrixXf::Identity(d, d), {}, 0};
  std::vector<BasinFit> fits;
  Eigen::ArrayXf distances(samples.training.count);
  Index assigned_count = 0;
  for (const auto [index, basin] : std::views::enumerate(basins)) {
    MatrixXd z = standardise_in_basin(basin, select_points(samples.training, indices, index));
    distances.segment(assigned_count, z.rows()) = z.rowwise().squaredNorm().cast<float>();
    assigned_count += z.rows();
    const double weight =
        (1 - even_weight) * z.rows() / samples.training.count + even_weight / basins.size();
    fits.push_back({&basin, weight, std::move(z), {standard}});
  }
  std::ranges::stable_sort(fits, std::greater(), &BasinFit::weight);
  Mixture tails{{standard}};
  fitting::fit_t_parameters(tails, distances);

  // A basin gets more components while they reduce the divergence on the validation samples.
  const auto compute_loss = [&] {
    return view_vector(compute_log_weights(combine_fits(fits, tails), samples.validation)).mean();
  };
  constexpr int max_components_per_basin = 8;
  constexpr double min_gain_per_component = 0.02;
  constexpr Index max_em_sample_count = 1536;
  double loss = compute_loss();
  for (BasinFit& fit : fits) {
    for (int count = 2; count <= max_components_per_basin; count *= 2) {
      if (count * d * (d + 3) > 2 * fit.weight * samples.effective_chain_count) break;
      auto mixture = fitting::fit_mixture(
          fit.z.topRows(std::min(fit.z.rows(), max_em_sample_count)).cast<float>(), count);
      if (!mixture) break;
      std::swap(fit.components, mixture->components);
      const double new_loss = compute_loss();
      if (!(new_loss < loss - min_gain_per_component * count * fit.weight)) {
        std::swap(fit.components, mixture->components);
        break;
      }
      loss = new_loss;
    }
  }
  return combine_fits(fits, tails);
}

}  // namespace hastings
