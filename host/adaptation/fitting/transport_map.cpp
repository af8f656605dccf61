// Fits the nonlinear part of the map, which kernels/proposals/transport_map.hpp applies.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/adaptation/fitting/fitting_internal.hpp"

namespace hastings::fitting {
namespace {

/// Fitting the couplings takes O(d^3) time.
constexpr Index max_coupled_dimension = 64;

/// Added to a magnitude before a division or a logarithm, so that it is not zero.
constexpr float min_magnitude = 1e-20F;

/// Standardised values are clipped to this magnitude, to limit the influence of outliers.
constexpr int outlier_clip_bound = 5;

struct Ordering {
  std::vector<Index> order;  ///< A permutation of the coordinates, conditioners first.
  int conditioner_count = 0;
  std::vector<bool> is_conditioned;  ///< Indexed by original coordinate.
};

MatrixXf normalise_columns(MatrixXf columns) {
  for (auto column : columns.colwise()) {
    column.array() -= column.mean();
    column *= 1 / (column.norm() + min_magnitude);
  }
  return columns;
}

/// Finds the coordinates on which the others' location or scale depends most, beyond what a
/// covariance explains.
Ordering find_conditioners(const StandardisedSamples& samples, int effective_chain_count) {
  const Index d = samples.points.cols();
  constexpr Index max_sample_count = 2048;
  constexpr float max_r_squared = 0.999F;
  const Index n = std::min<Index>(samples.points.rows(), max_sample_count);
  const MatrixXd inverse =
      invert_lower_triangular(compute_cholesky_with_jitter(samples.correlation));
  const MatrixXf residuals =
      (samples.points.topRows(n) * (inverse.transpose() * inverse)).cast<float>();
  const MatrixXf location = normalise_columns(residuals);
  const MatrixXf scale = normalise_columns(location.cwiseAbs().cwiseSqrt());
  const MatrixXf values = samples.points.topRows(n)
                              .cast<float>()
                              .array()
                              .max(-outlier_clip_bound)
                              .min(outlier_clip_bound);

  // A conditioner's effects may be individually weak but large in sum, so only a multiple of the
  // R^2 expected under independence is subtracted from each.
  const float null_r_squared =
      1 / static_cast<float>(std::min<Index>(n, 2 * effective_chain_count));
  const auto compute_gains = [&](const MatrixXf& features, const MatrixXf& effects) -> MatrixXf {
    const Eigen::ArrayXXf r_squared =
        (normalise_columns(features).transpose() * effects).array().square();
    return -0.5F * (1 - (r_squared - 3 * null_r_squared).max(0).min(max_r_squared)).log();
  };
  MatrixXf gains = compute_gains(values.cwiseAbs2(), location) + compute_gains(values, scale) +
                   compute_gains(values.cwiseAbs(), scale);
  gains.diagonal().setZero();

  Ordering ordering{std::vector<Index>(d), 0, std::vector<bool>(d)};
  std::ranges::iota(ordering.order, 0);
  const float min_total_gain = 0.002F + null_r_squared * (8 + 0.5F * d);
  for (Index conditioner = 0; ordering.conditioner_count < kernels::max_conditioner_count &&
                              gains.rowwise().sum().maxCoeff(&conditioner) > min_total_gain;) {
    for (Index i = 0; i < d; ++i)
      ordering.is_conditioned[i] = ordering.is_conditioned[i] || gains(conditioner, i) > 0;
    gains.row(conditioner).setZero();
    gains.col(conditioner).setZero();
    std::iter_swap(ordering.order.begin() + ordering.conditioner_count++,
                   std::ranges::find(ordering.order, conditioner));
  }
  return ordering;
}

/// Least squares with backward elimination of the terms, other than the first, whose z score is
/// below `min_z_score` for noise of variance 1. In the narrow end of a funnel, even a small
/// spurious term would exceed the conditional scale.
VectorXd solve_pruned_least_squares(const MatrixXd& design, const VectorXd& response,
                                    double min_z_score) {
  const Index term_count = design.cols();
  MatrixXd gram = MatrixXd::Zero(term_count, term_count);
  for (Index j = 0; j < term_count; ++j)
    gram.row(j).head(j + 1) = design.col(j).transpose() * design.leftCols(j + 1);
  constexpr double ridge = 1e-12;
  gram.diagonal().array() = gram.diagonal().array() * (1 + ridge) + ridge;
  const MatrixXd inverse_cholesky_factor = invert_lower_triangular<MatrixXd>(gram.llt().matrixL());
  MatrixXd covariance = inverse_cholesky_factor.transpose() * inverse_cholesky_factor;
  VectorXd coefficients = covariance * (design.transpose() * response);
  std::vector<Index> active_terms(term_count - 1);
  std::ranges::iota(active_terms, 1);
  const auto compute_squared_z_score = [&](Index j) {
    return coefficients[j] * coefficients[j] / covariance(j, j);
  };
  while (!active_terms.empty()) {
    const auto weakest = std::min_element(
        active_terms.begin(), active_terms.end(),
        [&](Index a, Index b) { return compute_squared_z_score(a) < compute_squared_z_score(b); });
    const Index j = *weakest;
    if (!(compute_squared_z_score(j) < min_z_score * min_z_score)) break;
    const VectorXd column = covariance.col(j);
    coefficients -= column * (coefficients[j] / column[j]);
    covariance -= column * (column.transpose() / column[j]);
    coefficients[j] = 0;
    active_terms.erase(weakest);
  }
  return coefficients;
}

struct Regression {
  /// Coefficients of 1, the conditioners' squares and magnitudes, then the earlier coordinates.
  VectorXd location;
  /// Coefficients of 1, and the conditioners' values and magnitudes.
  VectorXd log_scale;
  ArrayXd standardised_residuals;
};

/// Alternates weighted least squares for the location with a fit of the residuals' log scale.
Regression fit_regression(const VectorXd& y, const MatrixXd& conditioners,
                          const Eigen::Ref<const MatrixXd>& earlier_coordinates) {
  const Index n = y.size();
  MatrixXd design(n, 1 + 2 * conditioners.cols() + earlier_coordinates.cols());
  design << VectorXd::Ones(n), conditioners.cwiseAbs2(), conditioners.cwiseAbs(),
      earlier_coordinates;
  MatrixXd features(n, 1 + 2 * conditioners.cols());
  features << VectorXd::Ones(n), conditioners, conditioners.cwiseAbs();

  // E[log |z|] and E[|z|] for a standard normal z.
  constexpr double normal_mean_log_abs = -0.635181422730739;
  constexpr double normal_mean_abs = 0.797884560802865;
  const auto compute_inverse_scales = [&](const VectorXd& log_scale) -> ArrayXd {
    const ArrayXf logs = (features * log_scale).cast<float>();
    return (-logs).exp().eval().cast<double>();
  };
  Regression fit;
  ArrayXd weights = ArrayXd::Ones(n);
  constexpr int iteration_count = 3;
  constexpr double final_min_z_score = 3;
  constexpr double log_scale_z_score_factor = 0.6;
  for (int iteration = 0; iteration < iteration_count; ++iteration) {
    const double min_z_score = iteration + 1 == iteration_count ? final_min_z_score : 0;
    fit.location = solve_pruned_least_squares(design.array().colwise() * weights,
                                              y.array() * weights, min_z_score);
    const ArrayXd residuals = y - design * fit.location;
    // Regressing the log magnitudes gives a scale that needs no initial value. A regression on the
    // magnitudes then refines it.
    const ArrayXf magnitudes = residuals.abs().cast<float>() + min_magnitude;
    const VectorXd initial_log_scale = solve_pruned_least_squares(
        features, magnitudes.log().eval().cast<double>() - normal_mean_log_abs, 0);
    const ArrayXd relative_errors =
        ((residuals * compute_inverse_scales(initial_log_scale)).abs() / normal_mean_abs - 1)
            .min(outlier_clip_bound);
    fit.log_scale = solve_pruned_least_squares(
        features, features * initial_log_scale + relative_errors.matrix(),
        log_scale_z_score_factor * min_z_score);
    weights = compute_inverse_scales(fit.log_scale);
    fit.standardised_residuals = residuals * weights;
  }
  return fit;
}

/// Fits a sinh-arcsinh transform to the quantiles of `values` at 0, 1 and 2.2 standard deviations
/// on either side. Leaves `marginal` unchanged if they are consistent with a normal distribution.
void fit_sinh_arcsinh(kernels::Marginal& marginal, ArrayXd values) {
  constexpr double inner_z = 1;
  constexpr double outer_z = 2.2;
  auto partition_end = values.begin();
  const auto select_quantile = [&](double z) {
    const auto nth =
        values.begin() + static_cast<Index>(0.5 * std::erfc(-z / std::sqrt(2)) * values.size());
    std::nth_element(partition_end, nth, values.end());
    partition_end = nth;
    return *nth;
  };
  const double q[] = {select_quantile(-outer_z), select_quantile(-inner_z), select_quantile(0),
                      select_quantile(inner_z), select_quantile(outer_z)};
  if (!(q[3] > q[1])) return;

  const auto apply_tail_transform = [](double tail, double z) {
    return std::sinh(tail * std::asinh(z));
  };
  constexpr double min_tail = 0.7;
  constexpr double max_tail = 2.5;
  constexpr int bisection_count = 12;
  double low = min_tail;
  double high = max_tail;
  for (int bisection = 0; bisection < bisection_count; ++bisection) {
    const double middle = 0.5 * (low + high);
    (apply_tail_transform(middle, outer_z) / apply_tail_transform(middle, inner_z) <
             (q[4] - q[0]) / (q[3] - q[1])
         ? low
         : high) = middle;
  }
  const double tail = low;
  const double asymmetry =
      (q[4] + q[0] - 2 * q[2]) / (q[4] - q[0]) / std::tanh(0.5 * tail * std::asinh(outer_z));
  // Shrink the skew, because beyond the fitted quantiles the lighter tail would be too light.
  constexpr double skew_shrinkage = 0.85;
  constexpr double max_asymmetry = 0.8;
  const double skew =
      skew_shrinkage * std::atanh(std::clamp(asymmetry, -max_asymmetry, max_asymmetry));
  const double noise_level = 5 / std::sqrt(values.size());
  if (std::abs(tail - 1) < 1.5 * noise_level && std::abs(skew) < noise_level) return;

  const double scale = (q[3] - q[1]) / (2 * std::cosh(skew) * apply_tail_transform(tail, inner_z));
  marginal.log_scale += static_cast<float>(std::log(scale));
  marginal.offset = static_cast<float>(q[2] / scale - std::sinh(skew));
  marginal.tail = static_cast<float>(tail);
  marginal.skew = static_cast<float>(skew);
}

}  // namespace

std::optional<FittedMap> fit_nonlinear_map(const StandardisedSamples& samples,
                                           MatrixShape base_shape, int effective_chain_count) {
  const Index d = samples.points.cols();
  Ordering ordering{std::vector<Index>(d), 0, std::vector<bool>(d)};
  std::ranges::iota(ordering.order, 0);
  if (d > 1 && d <= max_coupled_dimension)
    ordering = find_conditioners(samples, effective_chain_count);
  const int conditioner_count = ordering.conditioner_count;
  const bool is_diagonal = conditioner_count == 0 && base_shape == MatrixShape::diagonal;

  const MatrixXd points = samples.points(Eigen::all, ordering.order);
  // v = unmixing x. The row of a coordinate without conditioners only whitens it.
  MatrixXd unmixing;
  if (!is_diagonal)
    unmixing = invert_lower_triangular(
        compute_cholesky_with_jitter(samples.correlation(ordering.order, ordering.order)));
  const auto compute_unmixed_column = [&](Index i) -> VectorXd {
    if (is_diagonal) return points.col(i);
    return points.leftCols(i + 1) * unmixing.row(i).head(i + 1).transpose();
  };

  std::vector<kernels::Marginal> marginals(d, {0, 0, 0, 1, 0});
  std::vector<kernels::Coupling> couplings(d * conditioner_count);
  MatrixXd conditioner_values(points.rows(), conditioner_count);
  for (Index i = 0; i < d; ++i) {
    const Index used_count = std::min<Index>(i, conditioner_count);
    if (used_count > 0 && ordering.is_conditioned[ordering.order[i]]) {
      const Regression fit = fit_regression(points.col(i), conditioner_values.leftCols(used_count),
                                            points.leftCols(i));
      unmixing.row(i).head(i) = -fit.location.tail(i);
      unmixing(i, i) = 1;
      const double normaliser = std::sqrt(points.rows()) / compute_unmixed_column(i).norm();
      unmixing.row(i) *= normaliser;
      const VectorXf shift = (fit.location * normaliser).cast<float>();
      const VectorXf log_scale = fit.log_scale.cast<float>();
      if (!shift.allFinite() || !log_scale.allFinite() || !fit.standardised_residuals.allFinite())
        return std::nullopt;
      marginals[i].shift = shift[0];
      marginals[i].log_scale = log_scale[0] + static_cast<float>(std::log(normaliser));
      for (Index j = 0; j < used_count; ++j) {
        couplings[i * conditioner_count + j] = {shift[1 + j], shift[1 + used_count + j],
                                                log_scale[1 + j], log_scale[1 + used_count + j]};
      }
      fit_sinh_arcsinh(marginals[i], fit.standardised_residuals);
    } else {
      fit_sinh_arcsinh(marginals[i], compute_unmixed_column(i));
    }
    if (i < conditioner_count) {
      conditioner_values.col(i) = compute_unmixed_column(i)
                                      .array()
                                      .max(-kernels::conditioner_clip_bound)
                                      .min(kernels::conditioner_clip_bound);
    }
  }
  const auto is_non_gaussian = [](const kernels::Marginal& marginal) {
    return marginal.tail != 1 || marginal.skew != 0;
  };
  if (conditioner_count == 0 && std::ranges::none_of(marginals, is_non_gaussian))
    return std::nullopt;

  FittedMap map;
  if (is_diagonal) {
    map = make_linear_map(samples, MatrixShape::diagonal, {}, {});
  } else {
    const MatrixXd ordered_factor = invert_lower_triangular(unmixing);
    MatrixXd factor(d, d);
    MatrixXd inverse(d, d);
    factor(ordering.order, Eigen::all) = ordered_factor;
    inverse(Eigen::all, ordering.order) = unmixing;
    map = make_linear_map(samples, conditioner_count > 0 ? MatrixShape::dense : MatrixShape::lower,
                          factor, inverse);
    if (conditioner_count > 0) map.log_determinant += ordered_factor.diagonal().array().log().sum();
  }
  map.proposal.marginals = std::move(marginals);
  map.proposal.couplings = std::move(couplings);
  map.proposal.conditioner_count = conditioner_count;
  return map;
}

}  // namespace hastings::fitting
