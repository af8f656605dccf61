// A Laplace sample. The likelihood is not differentiable in mu at any observation.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto mu = declare_location(m, "mu", 10);
  auto sigma = declare_scale(m, "sigma", 5);
  for (int i = 0; i < y.size(); ++i) {
    m += double_exponential_lpdf(y[i], mu, sigma);
  }
}
