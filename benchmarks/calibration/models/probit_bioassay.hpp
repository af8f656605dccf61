// A probit dose-response curve.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto x = m.data("x");
  auto trials = m.data("trials");
  auto y = m.data("y");
  auto intercept = declare_location(m, "intercept", 5);
  auto slope = declare_location(m, "slope", 2.5);
  for (int i = 0; i < y.size(); ++i) {
    m += binomial_lpmf(y[i], trials[i], Phi(intercept + slope * x[i]));
  }
}
