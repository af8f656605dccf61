// Coaching effects in eight schools (Rubin, 1981), as a non-centred hierarchy.
//   hastings sample samples/eight_schools.hpp --data samples/eight_schools.json
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto sigma = m.data("sigma");
  auto mu = m.parameter("mu");
  auto tau = m.parameter("tau", positive);
  auto z = m.parameters("z", y.size());
  m.prior(normal_lpdf(mu, 0, 5) + cauchy_lpdf(tau, 0, 5));
  for (int j = 0; j < y.size(); ++j) {
    auto theta = mu + tau * z[j];
    m.prior(normal_lpdf(z[j], 0, 1));
    m += normal_lpdf(y[j], theta, sigma[j]);
    m.report("theta", j, theta);
  }
}
