// The parameters of the default proposal, which host/adaptation/fitting estimates.
#pragma once

#include <hastings/kernels/proposals/matrix_view.hpp>

namespace hastings::kernels {

/// The effect of one conditioning coordinate c on another coordinate's shift and log scale. The
/// alignment lets a GPU load it with one instruction, as it does a `MixtureTerm`.
struct alignas(16) Coupling {
  float shift_by_square, shift_by_magnitude;
  float log_scale_by_value, log_scale_by_magnitude;
};

inline constexpr int max_conditioner_count = 6;
/// Conditioners are clipped to this many standard deviations, so that no scale overflows.
inline constexpr float conditioner_clip_bound = 8;

/// The map of one coordinate: v = shift + exp(log_scale) (offset + sinh(tail asinh(z) + skew)).
struct Marginal {
  float shift, log_scale, offset, tail, skew;
};

/// One Student t term of the mixture. Each component has a main term and a heavy-tailed one.
struct alignas(16) MixtureTerm {
  float log_constant;  ///< The log of the term's weight times its normalising constant.
  float degrees_of_freedom;
  float covariance_scale;  ///< The term's covariance as a multiple of the component's.
  /// An independence move selects the last term whose threshold a uniform variate exceeds.
  float threshold;
};
inline constexpr int terms_per_component = 2;

/// The three kinds of move repeat in a cycle that all chains share, so that no warp diverges.
struct MoveCycle {
  static constexpr int length = 16;

  int independence_count = 0;
  int pcn_count = 0;  ///< Preconditioned Crank-Nicolson moves. The rest are random-walk moves.
};

template <class T>
struct TransportMixtureParameters {
  // The transport map: x = centre + factor v, where v is z or a nonlinear function of z.
  const T* centre = nullptr;
  MatrixView<T> factor;
  MatrixView<T> inverse_factor;
  const Marginal* marginals = nullptr;  ///< Null if the map is linear.
  const Coupling* couplings = nullptr;  ///< Indexed [coordinate][conditioner].
  int conditioner_count = 0;

  // The mixture over z.
  int component_count = 0;
  const MixtureTerm* terms = nullptr;
  const float* means = nullptr;  ///< Indexed [component][coordinate].
  // Views of the first component's matrices. Component k's are at an offset of k `factor_stride`.
  MatrixView<float> cholesky_factors;
  MatrixView<float> inverse_cholesky_factors;
  int factor_stride = 0;

  MoveCycle cycle;
  float walk_scale = 0;
  float pcn_step_size = 1;  ///< In (0, 1]; 1 makes the move independent of z.
  const T* periodic_centres = nullptr;
};

}  // namespace hastings::kernels
