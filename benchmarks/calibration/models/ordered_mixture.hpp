// Two unit normals, identified by the order of their means.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto weight = declare_probability(m, "weight");
  auto mu = m.parameters("mu", 2, ordered);
  add_location_prior(m, mu[0], 5);
  add_location_prior(m, mu[1], 5);
  for (int i = 0; i < y.size(); ++i) {
    m += log_mix(weight, normal_lpdf(y[i], mu[0], 1), normal_lpdf(y[i], mu[1], 1));
  }
}
