// A non-centred random walk from 0, observed with known errors.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto sigma = m.data("sigma");
  auto drift = declare_location(m, "drift", 1);
  auto tau = declare_scale(m, "tau", 1);
  auto z = m.parameters("z", y.size());
  real<decltype(m)> level = 0;
  for (int i = 0; i < y.size(); ++i) {
    m.prior(std_normal_lpdf(z[i]));
    level += drift + tau * z[i];
    m += normal_lpdf(y[i], level, sigma[i]);
  }
}
