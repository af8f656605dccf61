// Proportions with non-centred normal random effects on the log odds.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto trials = m.data("trials");
  auto y = m.data("y");
  auto mu = declare_location(m, "mu", 5);
  auto tau = declare_scale(m, "tau", 1);
  auto z = m.parameters("z", y.size());
  for (int i = 0; i < y.size(); ++i) {
    m.prior(std_normal_lpdf(z[i]));
    m += binomial_logit_lpmf(y[i], trials[i], mu + tau * z[i]);
  }
}
