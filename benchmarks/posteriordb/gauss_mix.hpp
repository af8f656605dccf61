// A mixture of two normals. Ordering the means makes the components identifiable.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto mu = m.parameters("mu", 2, ordered);
  auto sigma = m.parameters("sigma", 2, positive);
  auto theta = m.parameter("theta", between(0, 1));
  m.prior(beta_lpdf(theta, 5, 5));
  for (int k = 0; k < 2; ++k) m.prior(normal_lpdf(mu[k], 0, 2) + normal_lpdf(sigma[k], 0, 2));
  for (int i = 0; i < y.size(); ++i) {
    m += log_mix(theta, normal_lpdf(y[i], mu[0], sigma[0]), normal_lpdf(y[i], mu[1], sigma[1]));
  }
}
