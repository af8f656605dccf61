// Poisson regression on counts that are recorded only if positive, with its own normalisation.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto x = m.data("x");
  auto y = m.data("y");
  auto intercept = declare_location(m, "intercept", 5);
  auto slope = declare_location(m, "slope", 2.5);
  for (int i = 0; i < y.size(); ++i) {
    auto rate = exp(intercept + slope * x[i]);
    m += poisson_lpmf(y[i], rate) - log(1 - exp(-rate));
  }
}
