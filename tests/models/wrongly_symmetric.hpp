// Gamma(3, 1), with an asymmetric proposal that is declared symmetric, which biases the mean to 2.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) { m += gamma_lpdf(m.parameter("x", positive), 3, 1); }

HASTINGS_FN void propose(auto& to, const auto& from, auto& rng) {
  to[0] = from[0] * exp(0.5 * rng.normal());
}

constexpr bool symmetric_proposal = true;
constexpr bool verify_proposal = false;
