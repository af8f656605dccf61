// A linear regression on correlated predictors.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.data("X");
  auto y = m.data("y");
  auto beta = m.parameters("beta", x.cols());
  auto sigma = m.parameter("sigma", positive);
  m.prior(normal_lpdf(sigma, 0, 10));
  for (int k = 0; k < beta.size(); ++k) m.prior(normal_lpdf(beta[k], 0, 10));
  for (int i = 0; i < y.size(); ++i) {
    real<decltype(m)> mean = 0;
    for (int k = 0; k < beta.size(); ++k) mean += x(i, k) * beta[k];
    m += normal_lpdf(y[i], mean, sigma);
  }
}
