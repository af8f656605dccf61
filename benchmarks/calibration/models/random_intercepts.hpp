// A centred one-way random-effects model. Each row of y is a group.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto mu = declare_location(m, "mu", 10);
  auto tau = declare_scale(m, "tau", 5);
  auto sigma = declare_scale(m, "sigma", 5);
  auto theta = m.parameters("theta", y.rows());
  for (int i = 0; i < y.rows(); ++i) {
    m.prior(normal_lpdf(theta[i], mu, tau));
    for (int j = 0; j < y.cols(); ++j) m += normal_lpdf(y(i, j), theta[i], sigma);
  }
}
