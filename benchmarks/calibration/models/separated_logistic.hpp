// A treatment arm with no events, so only the prior bounds the effect from below.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto treated = m.data("treated");
  auto trials = m.data("trials");
  auto y = m.data("y");
  auto intercept = declare_location(m, "intercept", 5);
  auto effect = declare_location(m, "effect", 2.5);
  for (int i = 0; i < y.size(); ++i) {
    m += binomial_logit_lpmf(y[i], trials[i], intercept + effect * treated[i]);
  }
}
