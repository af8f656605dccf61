// Two unit normals with exchangeable labels, so the posterior has two equal modes.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto weight = declare_probability(m, "weight");
  auto mu_a = declare_location(m, "mu_a", 5);
  auto mu_b = declare_location(m, "mu_b", 5);
  for (int i = 0; i < y.size(); ++i) {
    m += log_mix(weight, normal_lpdf(y[i], mu_a, 1), normal_lpdf(y[i], mu_b, 1));
  }
}
