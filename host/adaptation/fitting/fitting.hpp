// Fits the transport mixture proposal to warm-up samples. See docs/method.md.
#pragma once

#include <optional>
#include <vector>

#include "host/adaptation/adapters/transport_mixture.hpp"
#include "host/state/sample_set.hpp"

namespace hastings {

/// Samples from most chains, and samples from the other chains for selecting among fits.
struct TrainValidationSplit {
  SampleSet training;
  SampleSet validation;
  /// Points from one chain are correlated, so the fit assumes an effective sample size of at most
  /// twice this.
  int effective_chain_count = 0;
};

/// Above this dimension the covariance is diagonal, because a dense one costs more per step than it
/// gains.
inline constexpr int max_dense_dimension = 256;

enum class FitComplexity {
  covariance,        ///< A centre and a linear factor.
  single_component,  ///< Also one Student t component.
  full               ///< Also a nonlinear map and a mixture, if they improve the fit.
};

/// Returns nothing if the training samples are not finite, or a coordinate has zero variance.
std::optional<TransportMixture> fit_proposal(const TrainValidationSplit& samples,
                                             FitComplexity complexity);

/// Returns the log importance weight, log(target / `proposal`), of each sample, up to a constant.
std::vector<double> compute_log_weights(const TransportMixture& proposal, const SampleSet& samples);

}  // namespace hastings
