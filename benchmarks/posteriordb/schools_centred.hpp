// Eight schools in the centred parameterisation, whose posterior is a funnel.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto sigma = m.data("sigma");
  auto mu = m.parameter("mu");
  auto tau = m.parameter("tau", positive);
  auto theta = m.parameters("theta", y.size());
  m.prior(normal_lpdf(mu, 0, 5) + cauchy_lpdf(tau, 0, 5));
  for (int j = 0; j < y.size(); ++j) {
    m.prior(normal_lpdf(theta[j], mu, tau));
    m += normal_lpdf(y[j], theta[j], sigma[j]);
  }
}
