// Enzyme kinetics with normal errors.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto x = m.data("x");
  auto y = m.data("y");
  auto max_rate = declare_positive(m, "max_rate", 200);
  auto half_saturation = declare_positive(m, "half_saturation", 1);
  auto sigma = declare_scale(m, "sigma", 20);
  for (int i = 0; i < y.size(); ++i) {
    m += normal_lpdf(y[i], max_rate * x[i] / (half_saturation + x[i]), sigma);
  }
}
