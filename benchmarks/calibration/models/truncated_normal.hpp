// A normal sample that is truncated below at 0.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto mu = declare_location(m, "mu", 5);
  auto sigma = declare_scale(m, "sigma", 2.5);
  for (int i = 0; i < y.size(); ++i) {
    m += normal_lpdf(y[i], mu, sigma) - normal_lccdf(0, mu, sigma);
  }
}
