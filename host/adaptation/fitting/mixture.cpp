// Fits the mixture in latent space: Gaussian EM for the means and covariances, then the Student t
// parameters by likelihood.
#include <algorithm>
#include <cmath>
#include <hastings/math/gamma.hpp>
#include <hastings/math/scalar.hpp>
#include <numeric>
#include <random>

#include "host/adaptation/fitting/fitting_internal.hpp"

namespace hastings::fitting {
namespace {

/// This fraction of each component is a wider, heavy-tailed Student t, which limits holding times
/// in the tails.
constexpr double heavy_tail_fraction = 0.12;
constexpr double heavy_tail_degrees_of_freedom = 3;
constexpr double heavy_tail_covariance_scale = 2;

double compute_t_log_normaliser(double degrees_of_freedom, double covariance_scale, Index d) {
  return math::pure_lgamma(0.5 * (degrees_of_freedom + d)) -
         math::pure_lgamma(0.5 * degrees_of_freedom) -
         0.5 * d * std::log(degrees_of_freedom * covariance_scale * pi);
}

/// Returns the probability that one attempt of Marsaglia and Tsang's method is accepted.
double compute_chi_squared_acceptance_rate(double degrees_of_freedom) {
  const double shape = 0.5 * degrees_of_freedom;
  const double shifted = shape - 1.0 / 3;
  return std::exp(math::pure_lgamma(shape) + shifted - (shape - 0.5) * std::log(shifted)) /
         std::sqrt(2 * pi);
}

/// The Wilson-Hilferty approximation.
double approximate_chi_squared_median(double degrees_of_freedom) {
  return degrees_of_freedom * std::pow(1 - 2 / (9 * degrees_of_freedom), 3);
}

/// Assigns each point, with responsibility 1, to the nearest of `component_count` k-means++ seeds.
MatrixXf initialise_responsibilities(const MatrixXf& z, int component_count) {
  std::mt19937_64 rng(component_count);
  ArrayXf nearest_distances = ArrayXf::Ones(z.rows());
  MatrixXf responsibilities = MatrixXf::Zero(z.rows(), component_count);
  for (int k = 0; k < component_count; ++k) {
    double remaining_weight = static_cast<double>(rng() >> 11) * 0x1p-53 * nearest_distances.sum();
    Index seed = 0;
    while (seed + 1 < z.rows() && (remaining_weight -= nearest_distances[seed]) > 0) ++seed;
    const ArrayXf distances = (z.rowwise() - z.row(seed)).rowwise().squaredNorm();
    for (Index point = 0; point < z.rows(); ++point) {
      if (k > 0 && distances[point] >= nearest_distances[point]) continue;
      nearest_distances[point] = distances[point];
      responsibilities.row(point).setZero();
      responsibilities(point, k) = 1;
    }
  }
  return responsibilities;
}

/// Fits a Gaussian to the rows of `z` weighted by `responsibility`, and writes their squared
/// Mahalanobis distances to `distances`. Returns nothing if there are too few distinct points: a
/// narrow component on one stuck chain would let that chain leave, and hide the mode it had found.
std::optional<Component> fit_component(const MatrixXf& z, const VectorXf& responsibility,
                                       ArrayXf& distances) {
  const Index d = z.cols();
  const float mass = responsibility.sum();
  if (!(mass > 3 * (d + 2))) return std::nullopt;
  Component component;
  component.weight = mass;
  component.mean = z.transpose() * responsibility / mass;
  MatrixXf centred = z;
  for (Index i = 0; i < d; ++i) centred.col(i).array() -= component.mean[i];
  const MatrixXf weighted = centred.array().colwise() * responsibility.array();
  MatrixXf covariance = MatrixXf::Zero(d, d);
  for (Index i = 0; i < d; ++i) {
    covariance.row(i).head(i + 1) = weighted.col(i).transpose() * centred.leftCols(i + 1) / mass;
  }
  constexpr float regularisation = 0.1F;
  covariance.diagonal() *= 1 + regularisation * d / mass;
  const Eigen::LLT<MatrixXf> cholesky(covariance);
  component.cholesky_factor = cholesky.matrixL();
  constexpr float min_cholesky_diagonal = 1e-5F;
  if (cholesky.info() != Eigen::Success ||
      !(component.cholesky_factor.diagonal().minCoeff() > min_cholesky_diagonal)) {
    return std::nullopt;
  }
  component.inverse_cholesky_factor = invert_lower_triangular(component.cholesky_factor);
  component.log_determinant = component.cholesky_factor.diagonal().array().log().sum();
  distances = ArrayXf::Zero(z.rows());
  for (Index i = 0; i < d; ++i) {
    distances +=
        (centred.leftCols(i + 1) * component.inverse_cholesky_factor.row(i).head(i + 1).transpose())
            .array()
            .square();
  }
  return component;
}

}  // namespace

void fit_t_parameters(Mixture& mixture, const ArrayXf& squared_distances) {
  const Index d = mixture.components.front().mean.size();
  constexpr Index max_sample_count = 768;
  const Index stride = (squared_distances.size() + max_sample_count - 1) / max_sample_count;
  ArrayXf distances = squared_distances(Eigen::seq(0, Eigen::last, stride));
  const auto middle = distances.begin() + distances.size() / 2;
  std::nth_element(distances.begin(), middle, distances.end());
  constexpr float min_median = 1e-20F;
  const double median = std::max(*middle, min_median);

  double best_likelihood = -infinity;
  for (const double degrees_of_freedom : {256, 100, 50, 25, 14, 8, 5, 3}) {
    const double covariance_scale = median / approximate_chi_squared_median(d) *
                                    approximate_chi_squared_median(degrees_of_freedom) /
                                    degrees_of_freedom;
    const ArrayXf logs =
        (1 + distances * static_cast<float>(1 / (degrees_of_freedom * covariance_scale))).log();
    const double mean_log = logs.mean();
    const double likelihood = compute_t_log_normaliser(degrees_of_freedom, covariance_scale, d) -
                              0.5 * (degrees_of_freedom + d) * mean_log;
    if (!(likelihood > best_likelihood)) break;
    best_likelihood = likelihood;
    mixture.degrees_of_freedom = degrees_of_freedom;
    mixture.covariance_scale = covariance_scale;
  }
}

void Mixture::apply_to(TransportMixture& proposal) const {
  proposal.terms.clear();
  proposal.means.clear();
  proposal.cholesky_factors.clear();
  proposal.inverse_cholesky_factors.clear();
  proposal.cholesky_shape = components.size() == 1 ? MatrixShape::diagonal : MatrixShape::lower;
  double cumulative_attempts = 0;
  for (const Component& component : components) {
    const Index d = component.mean.size();
    const auto add_term = [&](double fraction, double term_degrees_of_freedom,
                              double term_covariance_scale) {
      const double weight = component.weight * fraction;
      const double log_constant =
          std::log(weight) - component.log_determinant +
          compute_t_log_normaliser(term_degrees_of_freedom, term_covariance_scale, d);
      proposal.terms.push_back(
          {static_cast<float>(log_constant), static_cast<float>(term_degrees_of_freedom),
           static_cast<float>(term_covariance_scale), static_cast<float>(cumulative_attempts)});
      cumulative_attempts += weight / compute_chi_squared_acceptance_rate(term_degrees_of_freedom);
    };
    add_term(1 - heavy_tail_fraction, degrees_of_freedom, covariance_scale);
    add_term(heavy_tail_fraction, heavy_tail_degrees_of_freedom,
             heavy_tail_covariance_scale * covariance_scale);
    const auto get_or_identity = [&](const MatrixXf& matrix) -> MatrixXf {
      if (matrix.size() > 0) return matrix;
      return components.size() == 1 ? MatrixXf::Ones(d, 1) : MatrixXf(MatrixXf::Identity(d, d));
    };
    append_rows(proposal.means, component.mean);
    append_rows(proposal.cholesky_factors, get_or_identity(component.cholesky_factor));
    append_rows(proposal.inverse_cholesky_factors,
                get_or_identity(component.inverse_cholesky_factor));
  }
  for (kernels::MixtureTerm& term : proposal.terms)
    term.threshold /= static_cast<float>(cumulative_attempts);
}

Mixture fit_single_component(const MatrixXf& z) {
  Mixture mixture{{{1, VectorXf::Zero(z.cols()), {}, {}, 0}}};
  fit_t_parameters(mixture, z.rowwise().squaredNorm());
  return mixture;
}

std::optional<Mixture> add_tail_component(Mixture mixture, const MatrixXf& z,
                                          const VectorXd& log_weights) {
  constexpr double tail_weight = 0.12;
  constexpr float inflation = 1.1F;
  constexpr int max_log_weight_excess = 2;
  // The tail is 5% of the samples, or more if a component needs more. Above 25% it is not a tail.
  const Index count = std::max<Index>(z.rows() / 20, 8 * (z.cols() + 2));
  if (4 * count > z.rows() || !log_weights.allFinite()) return std::nullopt;
  std::vector<Index> tail_indices(z.rows());
  std::ranges::iota(tail_indices, 0);
  std::nth_element(tail_indices.begin(), tail_indices.begin() + count, tail_indices.end(),
                   [&](Index a, Index b) { return log_weights[a] > log_weights[b]; });
  const double threshold = log_weights[tail_indices[count]];
  tail_indices.resize(count);
  // Weight each sample by its importance weight, truncated so that a few samples cannot determine
  // the covariance.
  const VectorXf sample_weights = (log_weights(tail_indices).array() - threshold)
                                      .min(max_log_weight_excess)
                                      .exp()
                                      .cast<float>();
  ArrayXf distances;
  auto tail =
      fit_component(z(tail_indices, Eigen::all), sample_weights / sample_weights.mean(), distances);
  if (!tail) return std::nullopt;
  tail->weight = tail_weight;
  tail->cholesky_factor *= inflation;
  tail->inverse_cholesky_factor /= inflation;
  tail->log_determinant += z.cols() * std::log(inflation);
  for (Component& component : mixture.components) component.weight *= 1 - tail_weight;
  mixture.components.push_back(std::move(*tail));
  return mixture;
}

std::optional<Mixture> fit_mixture(const MatrixXf& z, int component_count) {
  constexpr int min_iteration_count = 4;
  constexpr int max_iteration_count = 12;
  constexpr float min_log_responsibility = -30.0F;
  constexpr double likelihood_tolerance = 0.003;
  if (!z.allFinite()) return std::nullopt;
  MatrixXf responsibilities = initialise_responsibilities(z, component_count);
  std::vector<Component> fitted;
  MatrixXf distances(z.rows(), component_count);
  double previous_likelihood = -infinity;
  for (int iteration = 0; iteration < max_iteration_count; ++iteration) {
    fitted.clear();
    MatrixXf log_terms(z.rows(), responsibilities.cols());
    for (Index k = 0; k < responsibilities.cols(); ++k) {
      ArrayXf distance;
      auto component = fit_component(z, responsibilities.col(k), distance);
      if (!component) continue;
      const auto column = static_cast<Index>(fitted.size());
      distances.col(column) = distance;
      log_terms.col(column) =
          static_cast<float>(std::log(component->weight) - component->log_determinant) -
          0.5F * distance;
      fitted.push_back(std::move(*component));
    }
    if (fitted.size() < 2) return std::nullopt;
    log_terms.conservativeResize(z.rows(), static_cast<Index>(fitted.size()));
    const VectorXf max_log_terms = log_terms.rowwise().maxCoeff();
    log_terms.colwise() -= max_log_terms;
    // The lower bound avoids subnormal numbers, which are slow.
    responsibilities = log_terms.array().max(min_log_responsibility).exp();
    const ArrayXf sums = responsibilities.rowwise().sum();
    responsibilities.array().colwise() *= sums.inverse();
    const double likelihood = (max_log_terms.array() + sums.log()).mean();
    if (likelihood - previous_likelihood < likelihood_tolerance &&
        iteration + 1 >= min_iteration_count)
      break;
    previous_likelihood = likelihood;
  }

  // Sort by decreasing weight, because the random-walk moves use the covariance of the first
  // component.
  std::stable_sort(fitted.begin(), fitted.end(),
                   [](const Component& a, const Component& b) { return a.weight > b.weight; });
  double total_weight = 0;
  for (const Component& component : fitted) total_weight += component.weight;
  for (Component& component : fitted) component.weight /= total_weight;
  const ArrayXf expected_distances =
      responsibilities.cwiseProduct(distances.leftCols(responsibilities.cols())).rowwise().sum();
  Mixture mixture{std::move(fitted)};
  fit_t_parameters(mixture, expected_distances);
  return mixture;
}

}  // namespace hastings::fitting
