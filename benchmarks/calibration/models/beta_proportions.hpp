// Continuous proportions, parameterised by their mean and concentration.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto mu = declare_probability(m, "mu");
  auto concentration = declare_positive(m, "concentration", 10);
  for (int i = 0; i < y.size(); ++i) {
    m += beta_lpdf(y[i], mu * concentration, (1 - mu) * concentration);
  }
}
