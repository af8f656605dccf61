// The fitted map between the latent z, where the target is nearly a Student t mixture, and the
// state.
#pragma once

#include <hastings/kernels/proposals/transport_mixture_parameters.hpp>
#include <hastings/kernels/workspace.hpp>

namespace hastings::kernels {

/// x = centre + factor v, where v[i] is z[i] transformed by its `Marginal`, with a shift and a
/// scale that depend on the first few v. That represents curved ridges and funnels. Both directions
/// return log |dv/dz|; the linear part's determinant is constant, and cancels.
template <class Real, class Workspace>
class TransportMap {
  using T = typename Real::Value;
  using Float = Noise<Real>;
  using Vector = typename Workspace::Vector;
  using NoiseVector = typename Workspace::NoiseVector;

 public:
  HASTINGS_INLINE TransportMap(const TransportMixtureParameters<T>& parameters,
                               Workspace& workspace)
      : parameters_(parameters),
        linear_input_(workspace.allocate_vector()),
        conditioners_(workspace.allocate_noise_vector()) {}

  /// Writes the image of `z` to `x`.
  [[nodiscard]] HASTINGS_INLINE Float apply_forward(const NoiseVector& z, const Vector& x) const {
    const Float log_determinant = apply_marginals(z);
    const MatrixView<T> factor = parameters_.factor;
    const T* centre = parameters_.centre;
    factor.for_each_product(linear_input_,
                            [&](int i, const Real& product) { x.set(i, centre[i] + product); });
    return log_determinant;
  }

  /// Writes the preimage of `x` to `z`.
  [[nodiscard]] HASTINGS_INLINE Float apply_inverse(const Vector& x, const NoiseVector& z) const {
    HASTINGS_UNROLL
    for (int i = 0; i < x.size(); ++i) linear_input_.set(i, x[i] - parameters_.centre[i]);
    const MatrixView<T> inverse = parameters_.inverse_factor;
    inverse.for_each_product(linear_input_, [&](int i, const Real& product) {
      z.set(i, math::convert<Float>(product));
    });
    return invert_marginals(z);
  }

 private:
  struct LocationScale {
    Float shift, log_scale;
  };
  struct ValueAndSlope {
    Float value, slope;
  };

  /// Writes the v of `z` to `linear_input_`.
  [[nodiscard]] HASTINGS_INLINE Float apply_marginals(const NoiseVector& z) const {
    Float log_determinant = 0;
    if (parameters_.marginals == nullptr) {
      HASTINGS_UNROLL
      for (int i = 0; i < z.size(); ++i) linear_input_.set(i, math::convert<Real>(z[i]));
      return log_determinant;
    }
    HASTINGS_UNROLL
    for (int i = 0; i < z.size(); ++i) {
      const Marginal marginal = parameters_.marginals[i];
      const LocationScale conditional = compute_location_scale(i);
      const ValueAndSlope transformed = apply_sinh_arcsinh(z[i], marginal.tail, marginal.skew);
      const Float scale = approximate_exp(conditional.log_scale);
      const Float v = conditional.shift + scale * (marginal.offset + transformed.value);
      log_determinant += conditional.log_scale + approximate_log(transformed.slope);
      conditioners_.set(i, clip(v));
      linear_input_.set(i, math::convert<Real>(v));
    }
    return log_determinant;
  }

  /// Replaces v by z in `values`.
  [[nodiscard]] HASTINGS_INLINE Float invert_marginals(const NoiseVector& values) const {
    Float log_determinant = 0;
    if (parameters_.marginals == nullptr) return log_determinant;
    HASTINGS_UNROLL
    for (int i = 0; i < values.size(); ++i) {
      const Float v = values[i];
      const Marginal marginal = parameters_.marginals[i];
      const LocationScale conditional = compute_location_scale(i);
      conditioners_.set(i, clip(v));
      const Float standardised =
          (v - conditional.shift) * approximate_exp(-conditional.log_scale) - marginal.offset;
      const ValueAndSlope transformed =
          apply_sinh_arcsinh(standardised, approximate_quotient(1, marginal.tail),
                             approximate_quotient(-marginal.skew, marginal.tail));
      log_determinant += conditional.log_scale - approximate_log(transformed.slope);
      values.set(i, transformed.value);
    }
    return log_determinant;
  }

  static HASTINGS_INLINE Float clip(const Float& v) {
    return min(max(v, -conditioner_clip_bound), conditioner_clip_bound);
  }

  /// Returns the shift and scale of coordinate `i`, given the conditioners before it.
  [[nodiscard]] HASTINGS_INLINE LocationScale compute_location_scale(int i) const {
    LocationScale result{parameters_.marginals[i].shift, parameters_.marginals[i].log_scale};
    const int conditioner_count = parameters_.conditioner_count;
    HASTINGS_UNROLL
    for (int j = 0; j < max_conditioner_count; ++j) {
      if (j >= i || j >= conditioner_count) break;
      const Coupling coupling = parameters_.couplings[i * conditioner_count + j];
      const Float conditioner = conditioners_[j];
      const Float magnitude = abs(conditioner);
      result.shift +=
          magnitude * (magnitude * coupling.shift_by_square + coupling.shift_by_magnitude);
      result.log_scale +=
          conditioner * coupling.log_scale_by_value + magnitude * coupling.log_scale_by_magnitude;
    }
    return result;
  }

  static HASTINGS_INLINE ValueAndSlope apply_sinh_arcsinh(const Float& z, float tail, float skew) {
    if (tail == 1 && skew == 0) return {z, 1};
    const Float root = approximate_sqrt(1 + z * z);
    const Float exponential =
        approximate_exp(copysign(approximate_log(abs(z) + root), z) * tail + skew);
    const Float reciprocal = approximate_quotient(1, exponential);
    return {0.5 * (exponential - reciprocal),
            approximate_quotient(0.5F * tail * (exponential + reciprocal), root)};
  }

  const TransportMixtureParameters<T>& parameters_;
  Vector linear_input_;
  NoiseVector conditioners_;  ///< The clipped values of v.
};

}  // namespace hastings::kernels
