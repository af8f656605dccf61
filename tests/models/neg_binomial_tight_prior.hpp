// A negative binomial whose dispersion has a lognormal prior.
#include <hastings/model.hpp>
using namespace hastings;

void model(auto& m) {
  auto y = m.data("y");
  auto mu = m.parameter("mu", positive);
  auto log_phi = m.parameter("log_phi");
  m.prior(lognormal_lpdf(mu, 0, 5) + normal_lpdf(log_phi, 0, 1));
  for (int i = 0; i < y.size(); ++i) m += neg_binomial_2_lpmf(y[i], mu, exp(log_phi));
}
