// A negative binomial regression with a log link.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.data("X");
  auto y = m.data("y");
  auto beta = m.parameters("beta", x.cols());
  auto phi = m.parameter("phi", positive);
  m.prior(lognormal_lpdf(phi, 0, 1));
  for (int k = 0; k < beta.size(); ++k) m.prior(normal_lpdf(beta[k], 0, 1));
  for (int i = 0; i < y.size(); ++i) m += neg_binomial_2_lpmf(y[i], exp(dot(x.row(i), beta)), phi);
}
