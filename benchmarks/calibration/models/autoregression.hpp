// A stationary AR(1) process with positive autocorrelation.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto mu = declare_location(m, "mu", 10);
  auto rho = declare_probability(m, "rho");
  auto sigma = declare_scale(m, "sigma", 2.5);
  m += normal_lpdf(y[0], mu, sigma / sqrt(1 - rho * rho));
  for (int i = 1; i < y.size(); ++i) m += normal_lpdf(y[i], mu + rho * (y[i - 1] - mu), sigma);
}
