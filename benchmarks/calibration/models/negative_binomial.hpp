// Overdispersed counts.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto mu = declare_positive(m, "mu", 10);
  auto phi = declare_positive(m, "phi", 5);
  for (int i = 0; i < y.size(); ++i) {
    m += neg_binomial_2_lpmf(y[i], mu, phi);
  }
}
