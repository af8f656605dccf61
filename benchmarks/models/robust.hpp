// A linear regression with Student's t noise.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.data("X");
  auto y = m.data("y");
  auto beta = m.parameters("beta", x.cols());
  auto sigma = m.parameter("sigma", positive);
  m.prior(lognormal_lpdf(sigma, 0, 1));
  for (int k = 0; k < beta.size(); ++k) m.prior(normal_lpdf(beta[k], 0, 1));
  for (int i = 0; i < y.size(); ++i) {
    real<decltype(m)> mean = 0;
    for (int k = 0; k < beta.size(); ++k) mean += x(i, k) * beta[k];
    m += student_t_lpdf(y[i], 4, mean, sigma);
  }
}
