// Failure rates of several units, drawn from a gamma distribution.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto exposure = m.data("exposure");
  auto alpha = declare_positive(m, "alpha", 1);
  auto beta = declare_positive(m, "beta", 1);
  auto rate = m.parameters("rate", y.size(), positive);
  for (int i = 0; i < y.size(); ++i) {
    m.prior(gamma_lpdf(rate[i], alpha, beta));
    m += poisson_lpmf(y[i], rate[i] * exposure[i]);
  }
}
