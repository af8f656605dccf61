// Markov chains on a finite state space, whose exact transition matrix is known. See
// docs/finite.md.
#pragma once

#include <hastings/sampler.hpp>

namespace hastings {

using Table = std::vector<std::vector<double>>;

enum class Rule {
  hastings,  ///< Accept i -> j with probability min(1, pi(j) Q(j -> i) / (pi(i) Q(i -> j))).
  product    ///< Accept it with probability pi(j) Q(j -> i).
};

struct FiniteChain {
  std::vector<double> weights;  ///< pi, up to a constant.
  Table proposal{};             ///< Q, with rows that sum to 1; uniform if empty.
  Rule rule = Rule::hastings;
};

struct FiniteResult {
  std::vector<double> target;  ///< The weights, normalised.
  Table transition;            ///< Exact.
  double exact_acceptance_rate = undefined;
  bool reducible = false;  ///< Among the states of positive weight.
  int period = 1;          ///< The maximum period over those states.

  Table observed;  ///< Transition frequencies; NaN in the row of a state that no chain left.
  std::vector<double> frequencies;
  Result run;
};

/// From `options` it uses the back end, precision, seed, threads, chains, warm-up and steps, and
/// `init["state"]`, a zero-based index.
FiniteResult sample_finite(const FiniteChain& chain, const Options& options = {});

}  // namespace hastings
