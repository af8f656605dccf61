// Exponential decay with normal errors.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto x = m.data("x");
  auto y = m.data("y");
  auto amplitude = declare_location(m, "amplitude", 10);
  auto rate = declare_positive(m, "rate", 1);
  auto sigma = declare_scale(m, "sigma", 2.5);
  for (int i = 0; i < y.size(); ++i) {
    m += normal_lpdf(y[i], amplitude * exp(-rate * x[i]), sigma);
  }
}
