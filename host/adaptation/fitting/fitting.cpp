// Selects a map and a mixture by their likelihood on the validation chains.
#include <algorithm>
#include <cmath>
#include <hastings/kernels/proposals/registry.hpp>

#include "host/adaptation/fitting/fitting_internal.hpp"
#include "host/backends/cpu/cpu_kernels.hpp"
#include "host/backends/cpu/host_staging_area.hpp"
#include "host/support/types.hpp"

namespace hastings {
namespace fitting {
namespace {

/// The reduction in loss, in nats per sample, that justifies the cost per step of a more complex
/// proposal.
constexpr double min_gain = 0.02;

constexpr int max_component_count = 8;
constexpr int max_tail_component_count = 2;
constexpr int max_tail_component_dimension = 32;

// EM uses the larger of these two numbers of training samples, if that many exist.
constexpr int min_em_sample_count = 1536;
constexpr int em_samples_per_dimension = 160;

struct LatentSamples {
  MatrixXf z;
  VectorXd log_density;
};

/// Calls the kernels' implementation of the map, so that the fit and the step compute identical
/// values.
LatentSamples map_to_latent(const TransportMixture& proposal, const SampleSet& samples) {
  const int padded_count = round_up(samples.count, kernels::max_tile_width);
  const int d = samples.dimension;
  MatrixXd x = MatrixXd::Zero(padded_count, d);
  x.topRows(samples.count) = view_points(samples);
  LatentSamples latent{MatrixXf(padded_count, d), VectorXd(padded_count)};
  MatrixXd vectors(kernels::max_tile_width, kernels::workspace_capacity.vector_count * d);
  MatrixXf noise(kernels::max_tile_width, kernels::workspace_capacity.noise_vector_count * d);
  HostStagingArea staging_area;
  get_cpu_kernels().evaluate_transport_mixture(
      proposal.stage<double>(staging_area), d, padded_count, x.data(), latent.z.data(),
      latent.log_density.data(), vectors.data(), noise.data());
  latent.z.conservativeResize(samples.count, d);
  latent.log_density.conservativeResize(samples.count);
  return latent;
}

/// A map and a mixture, with their scores on the validation samples.
struct CandidateFit {
  CandidateFit(FittedMap fitted_map, const SampleSet& training)
      : map(std::move(fitted_map)),
        z(map_to_latent(map.proposal, training).z),
        mixture(fit_single_component(z)) {
    mixture.apply_to(map.proposal);
  }

  [[nodiscard]] CandidateFit with_mixture(Mixture other, const SampleSet& validation) const {
    CandidateFit copy = *this;
    copy.mixture = std::move(other);
    copy.mixture.apply_to(copy.map.proposal);
    copy.compute_scores(validation);
    return copy;
  }

  [[nodiscard]] VectorXd compute_log_weights(const SampleSet& samples) const {
    const Eigen::Map<const VectorXd> log_densities(samples.log_densities.data(), samples.count);
    return (log_densities - map_to_latent(map.proposal, samples).log_density).array() +
           map.log_determinant;
  }

  void compute_scores(const SampleSet& validation) {
    const ArrayXd log_weights = compute_log_weights(validation);
    if (!log_weights.allFinite()) return;
    loss = log_weights.mean();
    // The holding time of an independence proposal at a point is proportional to the point's
    // importance weight.
    constexpr double max_log_weight_excess = 6;
    log_mean_holding_time =
        loss + std::log((log_weights - loss).min(max_log_weight_excess).exp().mean());
  }

  FittedMap map;
  MatrixXf z;  ///< The training samples in latent space.
  Mixture mixture;
  // Both scores omit a constant that is the same for all candidates.
  double loss = infinity;  ///< The Kullback-Leibler divergence from the target.
  double log_mean_holding_time = infinity;
};

/// Fits mixtures on the map of `base`, doubling the component count while the loss improves, and
/// updates `best`.
void try_mixtures(const CandidateFit& base, const TrainValidationSplit& samples,
                  CandidateFit& best) {
  const int d = samples.training.dimension;
  const Index sample_count =
      std::min<Index>(base.z.rows(), std::max(min_em_sample_count, em_samples_per_dimension * d));
  double previous_loss = base.loss;
  for (int component_count = 2; component_count <= max_component_count; component_count *= 2) {
    // The number of mean and covariance parameters may not exceed the effective sample size.
    if (component_count * d * (d + 3) / 2 > 2 * samples.effective_chain_count) return;
    // Every step evaluates every component.
    const double complexity_penalty = min_gain * component_count;
    auto mixture = fit_mixture(base.z.topRows(sample_count), component_count);
    if (!mixture) return;
    CandidateFit candidate = base.with_mixture(std::move(*mixture), samples.validation);
    const double loss = candidate.loss;
    if (loss < best.loss - complexity_penalty) best = std::move(candidate);
    // EM can converge to a local optimum that merges two modes, so after a poor fit more components
    // are tried even without an improvement.
    constexpr double poor_fit_threshold = 0.4;
    if (loss > previous_loss - complexity_penalty &&
        best.log_mean_holding_time - best.loss < poor_fit_threshold)
      return;
    previous_loss = loss;
  }
}

TransportMixture select_best_fit(CandidateFit linear_fit, const StandardisedSamples& standardised,
                                 const TrainValidationSplit& samples) {
  linear_fit.compute_scores(samples.validation);
  CandidateFit best = linear_fit;
  if (auto nonlinear_map = fit_nonlinear_map(standardised, linear_fit.map.proposal.shape,
                                             samples.effective_chain_count)) {
    CandidateFit nonlinear_fit(std::move(*nonlinear_map), samples.training);
    nonlinear_fit.compute_scores(samples.validation);
    if (nonlinear_fit.loss < linear_fit.loss - min_gain) {
      best = nonlinear_fit;
      try_mixtures(nonlinear_fit, samples, best);
    }
  }
  // A nonlinear map that still needs a mixture may only approximate a mixture, so try mixtures on
  // the linear map too.
  if (!best.map.proposal.is_nonlinear() || best.mixture.components.size() > 1)
    try_mixtures(linear_fit, samples, best);

  constexpr double min_log_holding_time_reduction = 0.05;
  for (int tail_count = 0; tail_count < max_tail_component_count &&
                           samples.training.dimension <= max_tail_component_dimension;
       ++tail_count) {
    auto mixture =
        add_tail_component(best.mixture, best.z, best.compute_log_weights(samples.training));
    if (!mixture) break;
    CandidateFit extended = best.with_mixture(std::move(*mixture), samples.validation);
    if (!(extended.log_mean_holding_time <
          best.log_mean_holding_time - min_log_holding_time_reduction))
      break;
    best = std::move(extended);
  }
  return std::move(best.map.proposal);
}

}  // namespace

std::optional<StandardisedSamples> standardise_samples(const Points& points) {
  StandardisedSamples samples;
  samples.mean = points.colwise().mean();
  samples.points = points.rowwise() - samples.mean.transpose();
  samples.sd = (samples.points.colwise().squaredNorm() / points.rows()).cwiseSqrt();
  if (!samples.sd.allFinite() || samples.sd.minCoeff() <= 0) return std::nullopt;
  samples.points *= samples.sd.cwiseInverse().asDiagonal();
  if (points.cols() <= max_dense_dimension) {
    samples.correlation = MatrixXd::Zero(points.cols(), points.cols());
    samples.correlation.selfadjointView<Eigen::Lower>().rankUpdate(samples.points.transpose(),
                                                                   1.0 / points.rows());
    samples.correlation = samples.correlation.selfadjointView<Eigen::Lower>();
  }
  return samples;
}

MatrixXd compute_cholesky_with_jitter(MatrixXd correlation) {
  constexpr double initial_jitter = 1e-14;
  constexpr double jitter_growth = 100;
  for (double jitter = initial_jitter;; jitter *= jitter_growth) {
    correlation.diagonal().array() += jitter;
    const Eigen::LLT<MatrixXd> cholesky(correlation);
    if (cholesky.info() == Eigen::Success) return cholesky.matrixL();
  }
}

FittedMap make_linear_map(const StandardisedSamples& samples, MatrixShape shape,
                          const MatrixXd& factor, const MatrixXd& inverse) {
  FittedMap map;
  TransportMixture& proposal = map.proposal;
  proposal.shape = shape;
  append_rows(proposal.centre, samples.mean);
  map.log_determinant = samples.sd.array().log().sum();
  if (shape == MatrixShape::diagonal) {
    append_rows(proposal.factor, samples.sd);
    append_rows<VectorXd>(proposal.inverse_factor, samples.sd.cwiseInverse());
  } else {
    append_rows<MatrixXd>(proposal.factor, samples.sd.asDiagonal() * factor);
    append_rows<MatrixXd>(proposal.inverse_factor,
                          inverse * samples.sd.cwiseInverse().asDiagonal());
    if (shape == MatrixShape::lower) map.log_determinant += factor.diagonal().array().log().sum();
  }
  return map;
}

}  // namespace fitting

std::vector<double> compute_log_weights(const TransportMixture& proposal,
                                        const SampleSet& samples) {
  const fitting::VectorXd log_proposal = fitting::map_to_latent(proposal, samples).log_density;
  std::vector<double> weights = samples.log_densities;
  for (int i = 0; i < samples.count; ++i) weights[i] -= log_proposal[i];
  return weights;
}

std::optional<TransportMixture> fit_proposal(const TrainValidationSplit& samples,
                                             FitComplexity complexity) {
  using namespace fitting;
  const auto standardised = standardise_samples(view_points(samples.training));
  if (!standardised) return std::nullopt;

  // Estimating d(d - 1)/2 correlations from n points loses about d^2 / 4n nats a point.
  const int d = samples.training.dimension;
  FittedMap linear = make_linear_map(*standardised, MatrixShape::diagonal, {}, {});
  if (standardised->correlation.size() > 1) {
    const MatrixXd cholesky_factor = compute_cholesky_with_jitter(standardised->correlation);
    const double gain = -cholesky_factor.diagonal().array().log().sum();
    const double estimation_loss =
        0.25 * d * (d - 1) / std::min(samples.training.count, 2 * samples.effective_chain_count);
    if (gain > 2 * estimation_loss + min_gain) {
      linear = make_linear_map(*standardised, MatrixShape::lower, cholesky_factor,
                               invert_lower_triangular(cholesky_factor));
    }
  }
  if (complexity == FitComplexity::covariance) return std::move(linear.proposal);

  CandidateFit linear_fit(std::move(linear), samples.training);
  return complexity == FitComplexity::single_component
             ? std::move(linear_fit.map.proposal)
             : select_best_fit(std::move(linear_fit), *standardised, samples);
}

}  // namespace hastings
