// Overdispersed proportions. Its own difference of lbeta cancels at large concentration.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto trials = m.data("trials");
  auto y = m.data("y");
  auto mu = declare_probability(m, "mu");
  auto concentration = declare_positive(m, "concentration", 10);
  auto a = mu * concentration;
  auto b = (1 - mu) * concentration;
  for (int i = 0; i < y.size(); ++i) {
    m += lbeta(a + y[i], b + trials[i] - y[i]) - lbeta(a, b);
  }
}
