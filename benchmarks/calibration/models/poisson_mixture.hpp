// Two Poisson components with exchangeable labels.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto weight = declare_probability(m, "weight");
  auto rate_a = declare_positive(m, "rate_a", 10);
  auto rate_b = declare_positive(m, "rate_b", 10);
  for (int i = 0; i < y.size(); ++i) {
    m += log_mix(weight, poisson_lpmf(y[i], rate_a), poisson_lpmf(y[i], rate_b));
  }
}
