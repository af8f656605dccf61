// Independent standard normal priors, and a likelihood that correlates the two parameters. The
// model has a proper prior and a user-defined proposal, so one compilation serves every method.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.parameters("x", 2);
  m.prior(std_normal_lpdf(x[0]) + std_normal_lpdf(x[1]));
  m += normal_lpdf(x[0], x[1], 0.2);
  m.report("squared_sum", square(x[0] + x[1]));
  m.report("squared_difference", square(x[0] - x[1]));
}

HASTINGS_FN void propose(auto& to, const auto& from, auto& rng) {
  for (int i = 0; i < 2; ++i) to[i] = 0.9 * from[i] + 0.3 * rng.normal();
}

HASTINGS_FN auto proposal_lpdf(const auto& to, const auto& from) {
  return normal_lpdf(to[0], 0.9 * from[0], 0.3) + normal_lpdf(to[1], 0.9 * from[1], 0.3);
}
