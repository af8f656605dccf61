// A negative binomial whose dispersion has a Cauchy prior, so that initial points reach 1e16.
#include <hastings/model.hpp>
using namespace hastings;

void model(auto& m) {
  auto y = m.data("y");
  auto mu = m.parameter("mu", positive);
  auto phi = m.parameter("phi", positive);
  m.prior(lognormal_lpdf(mu, 0, 5) + cauchy_lpdf(phi, 0, 5));
  for (int i = 0; i < y.size(); ++i) m += neg_binomial_2_lpmf(y[i], mu, phi);
  m.report("log_phi", log(phi));
}
