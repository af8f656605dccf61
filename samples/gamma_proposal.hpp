// Gamma(3, 1), sampled with a user-defined asymmetric proposal. The mean and the variance are 3.
//   hastings sample samples/gamma_proposal.hpp
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.parameter("x", positive);
  m += gamma_lpdf(x, 3, 1);
}

HASTINGS_FN void propose(auto& to, const auto& from, auto& rng) {
  to[0] = from[0] * exp(0.5 * rng.normal());
}

HASTINGS_FN auto proposal_lpdf(const auto& to, const auto& from) {
  return lognormal_lpdf(to[0], log(from[0]), 0.5);
}
