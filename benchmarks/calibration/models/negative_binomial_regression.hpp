// Negative binomial regression. Its own difference of lgamma cancels at large phi.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto x = m.data("x");
  auto y = m.data("y");
  auto intercept = declare_location(m, "intercept", 5);
  auto slope = declare_location(m, "slope", 2.5);
  auto phi = declare_positive(m, "phi", 5);
  for (int i = 0; i < y.size(); ++i) {
    auto mu = exp(intercept + slope * x[i]);
    m += lgamma(y[i] + phi) - lgamma(phi) + phi * log(phi / (phi + mu)) +
         y[i] * log(mu / (phi + mu));
  }
}
