// An autoregression of order K.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  const int order = int(m.scalar("K"));
  auto alpha = m.parameter("alpha");
  auto beta = m.parameters("beta", order);
  auto sigma = m.parameter("sigma", positive);
  m.prior(normal_lpdf(alpha, 0, 10) + cauchy_lpdf(sigma, 0, 2.5));
  for (int k = 0; k < beta.size(); ++k) m.prior(normal_lpdf(beta[k], 0, 10));
  for (int t = beta.size(); t < y.size(); ++t) {
    auto mean = alpha;
    for (int k = 0; k < beta.size(); ++k) mean += beta[k] * y[t - 1 - k];
    m += normal_lpdf(y[t], mean, sigma);
  }
}
