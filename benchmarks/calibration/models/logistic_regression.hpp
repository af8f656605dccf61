// Logistic regression on two predictors.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto x = m.data("x");
  auto z = m.data("z");
  auto y = m.data("y");
  auto intercept = declare_location(m, "intercept", 5);
  auto x_slope = declare_location(m, "x_slope", 2.5);
  auto z_slope = declare_location(m, "z_slope", 2.5);
  for (int i = 0; i < y.size(); ++i) {
    m += bernoulli_logit_lpmf(y[i], intercept + x_slope * x[i] + z_slope * z[i]);
  }
}
