// Declarations that the fitting sources share. They are separate from fitting.hpp to keep Eigen out
// of it.
#pragma once

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <optional>
#include <vector>

#include "host/adaptation/fitting/fitting.hpp"

namespace hastings::fitting {

using Eigen::ArrayXd;
using Eigen::ArrayXf;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::MatrixXf;
using Eigen::VectorXd;
using Eigen::VectorXf;

/// A row per point, and a column per coordinate.
using Points = Eigen::Map<const MatrixXd>;

inline Points view_points(const SampleSet& samples) {
  return {samples.values.data(), samples.count, samples.dimension};
}

template <class Matrix>
void append_rows(std::vector<typename Matrix::Scalar>& destination, const Matrix& matrix) {
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Index j = 0; j < matrix.cols(); ++j) destination.push_back(matrix(i, j));
  }
}

template <class Matrix>
Matrix invert_lower_triangular(const Matrix& lower) {
  return lower.template triangularView<Eigen::Lower>().solve(
      Matrix::Identity(lower.rows(), lower.cols()));
}

/// Returns the Cholesky factor of `correlation`, after adding increasing jitter to its diagonal
/// until it is positive definite.
MatrixXd compute_cholesky_with_jitter(MatrixXd correlation);

/// Points with each coordinate at mean 0 and variance 1, which keeps very unequal scales out of the
/// linear algebra.
struct StandardisedSamples {
  VectorXd mean;
  VectorXd sd;
  MatrixXd points;
  MatrixXd correlation;  ///< Empty above `max_dense_dimension`.
};

/// Returns nothing if the points are not finite, or a coordinate has zero variance.
std::optional<StandardisedSamples> standardise_samples(const Points& points);

/// A proposal and the log determinant of its linear factor, which the kernels omit.
struct FittedMap {
  TransportMixture proposal;
  double log_determinant = 0;
};

/// Returns the map x = mean + diag(sd) `factor` v. If `shape` is diagonal, `factor` and `inverse`
/// are ignored.
FittedMap make_linear_map(const StandardisedSamples& samples, MatrixShape shape,
                          const MatrixXd& factor, const MatrixXd& inverse);

/// Fits a sinh-arcsinh transform to each coordinate, with a location and a scale that depend on a
/// few conditioning coordinates. Returns nothing if `samples` show no significant nonlinearity.
std::optional<FittedMap> fit_nonlinear_map(const StandardisedSamples& samples,
                                           MatrixShape base_shape, int effective_chain_count);

struct Component {
  double weight = 1;
  VectorXf mean;
  MatrixXf cholesky_factor;  ///< Of the covariance; empty for the identity.
  MatrixXf inverse_cholesky_factor;
  double log_determinant = 0;
};

/// Student t components over the latent z, with common degrees of freedom and a common multiplier
/// of their covariances.
struct Mixture {
  void apply_to(TransportMixture& proposal) const;

  std::vector<Component> components;
  double degrees_of_freedom = 3;
  double covariance_scale = 1;
};

/// Sets the degrees of freedom of `mixture` to the most likely for the Mahalanobis
/// `squared_distances`. The covariance scale matches their median, which is robust to outliers.
void fit_t_parameters(Mixture& mixture, const ArrayXf& squared_distances);

/// Fits one Student t component at the origin of `z`, with a multiple of the identity as its
/// covariance.
Mixture fit_single_component(const MatrixXf& z);

/// Fits at most `component_count` components. Returns nothing if fewer than two can be fitted.
std::optional<Mixture> fit_mixture(const MatrixXf& z, int component_count);

/// Adds a component fitted to the rows of `z` with the largest `log_weights`, log(target /
/// proposal), where holding times are longest. Returns nothing if it cannot be fitted.
std::optional<Mixture> add_tail_component(Mixture mixture, const MatrixXf& z,
                                          const VectorXd& log_weights);

}  // namespace hastings::fitting
