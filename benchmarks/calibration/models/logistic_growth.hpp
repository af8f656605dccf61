// A logistic growth curve with known measurement errors.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto x = m.data("x");
  auto y = m.data("y");
  auto sigma = m.data("sigma");
  auto capacity = declare_positive(m, "capacity", 100);
  auto rate = declare_positive(m, "rate", 1);
  auto midpoint = declare_location(m, "midpoint", 20);
  for (int i = 0; i < y.size(); ++i) {
    m += normal_lpdf(y[i], capacity / (1 + exp(-rate * (x[i] - midpoint))), sigma[i]);
  }
}
