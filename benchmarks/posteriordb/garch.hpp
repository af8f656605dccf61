// GARCH(1, 1), with flat priors over the stationary region.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto mu = m.parameter("mu");
  auto alpha0 = m.parameter("alpha0", positive);
  auto alpha1 = m.parameter("alpha1", between(0, 1));
  auto beta1 = m.parameter("beta1", between(0, 1 - alpha1));
  real<decltype(m)> variance = square(m.scalar("sigma1"));
  for (int t = 0; t < y.size(); ++t) {
    m += normal_lpdf(y[t], mu, sqrt(variance));
    variance = alpha0 + alpha1 * square(y[t] - mu) + beta1 * variance;
  }
}
