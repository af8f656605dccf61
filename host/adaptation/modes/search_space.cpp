// The small types that every step of the mode search uses.
#include <hastings/kernels/random/counter_rng.hpp>

#include "host/adaptation/modes/search_internal.hpp"

namespace hastings::modes {

ChainStorage PointBatch::gather_chains(std::span<const Index> indices) const {
  ChainStorage chains(1, static_cast<int>(indices.size()), static_cast<int>(points.rows()));
  for (const auto [chain, index] : std::views::enumerate(indices)) {
    chains.get_row(0, kernels::prior_row)[chain] = log_priors[index];
    chains.get_row(0, kernels::likelihood_row)[chain] = log_likelihoods[index];
    for (int i = 0; i < chains.dimension; ++i)
      chains.get_coordinate(0, i)[chain] = points(i, index);
  }
  return chains;
}

Random::Random(const RunContext& context) {
  // No chain has this index, so no initial point uses the same random words.
  const auto words = kernels::CounterRng<math::Scalar<double>>(
                         context.config.seed, context.first_population, max_chain_count - 1, 0xffff)
                         .generate_block(kernels::RandomStream::initialization, 0);
  engine_.seed(u64{words.x} << 32 | words.y);
}

SearchSpace::SearchSpace(const RunContext& context)
    : epsilon(context.config.is_single_precision ? 0x1p-23 : 0x1p-52) {
  const Layout& layout = context.model.layout;
  for (int i = 0; i < layout.dimension; ++i) {
    using enum CoordinateKind;
    const DomainKind kind = layout.get_coordinate_entry(i).kind;
    const bool is_logit = kind == DomainKind::between || kind == DomainKind::simplex;
    kinds.push_back(layout.is_linear(i)            ? linear
                    : kind == DomainKind::integer  ? integer
                    : kind == DomainKind::periodic ? angle
                    : is_logit                     ? logit
                                                   : logarithm);
  }
  for (const LayoutEntry& entry : layout.entries) {
    if (!entry.variable.is_report && entry.get_coordinate_count() > 1 &&
        entry.kind != DomainKind::simplex)
      vectors.push_back({static_cast<std::size_t>(entry.binding.first_index),
                         static_cast<std::size_t>(entry.get_coordinate_count())});
  }
  constexpr int values_per_array = 16;
  constexpr double min_magnitude = 10;
  for (const auto& view : context.model.data.get_views<double>()) {
    for (int k = 0; k < view.size; k += 1 + view.size / values_per_array) {
      if (std::isfinite(view.exact[k]) && std::abs(view.exact[k]) > min_magnitude)
        distant_data.push_back(view.exact[k]);
    }
  }
}

VectorXd SearchSpace::subtract(const VectorXd& to, const VectorXd& from) const {
  VectorXd difference = to - from;
  for (Index i = 0; i < get_dimension(); ++i) {
    if (kinds[i] == CoordinateKind::angle) difference[i] = std::remainder(difference[i], 2 * pi);
  }
  return difference;
}

ArrayXd FoundBasin::compute_distances(const SearchSpace& space, const MatrixXd& points) const {
  MatrixXd offsets = points.colwise() - view_vector(peak);
  for (Index i = 0; i < space.get_dimension(); ++i) {
    if (space.kinds[i] != CoordinateKind::angle) continue;
    for (double& angle : offsets.row(i)) angle = std::remainder(angle, 2 * pi);
  }
  return (inverse_factor * offsets).colwise().squaredNorm().transpose();
}

}  // namespace hastings::modes
