// The cases that a test model selects by the first element of its `settings` data.
#pragma once

namespace densities {

enum Kind : unsigned char {
  normal,
  unconstrained_gamma,  ///< Gamma(3, 1) without a declared domain, so NaN for x < 0.
  infinite_above_three,
  exponential,
  empty_support,
  unit_interval,
  cauchy,
  bimodal,
  uniform_prior,
  half_likelihood,
  flat,
  beta,
  u_shaped
};

}  // namespace densities

namespace distortions {

enum Kind : unsigned char {
  cancelling_lbeta,
  overflowing_truncation,
  overflowing_logistic,
  large_constant,
  rounded_sum,
  distant_location,
  overflowing_softplus,
  cancelling_tail,
  intended_zero,
  robust_location,
  flat_mean,
  vague_gamma,
  centred_hierarchy
};

}  // namespace distortions

namespace user_proposals {

enum Kind : unsigned char { independent, drifting, autoregressive };

}  // namespace user_proposals
