// Linear regression with the response censored below at 0.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto x = m.data("x");
  auto y = m.data("y");
  auto intercept = declare_location(m, "intercept", 5);
  auto slope = declare_location(m, "slope", 2.5);
  auto sigma = declare_scale(m, "sigma", 2.5);
  for (int i = 0; i < y.size(); ++i) {
    auto mu = intercept + slope * x[i];
    if (y[i] > 0) {
      m += normal_lpdf(y[i], mu, sigma);
    } else {
      m += normal_lcdf(0, mu, sigma);
    }
  }
}
