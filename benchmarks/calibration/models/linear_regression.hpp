// Weight on uncentred height, with the prior on the precision.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto x = m.data("x");
  auto y = m.data("y");
  auto intercept = declare_location(m, "intercept", 100);
  auto slope = declare_location(m, "slope", 2.5);
  auto precision = declare_positive(m, "precision", 1);
  for (int i = 0; i < y.size(); ++i) {
    m += normal_lpdf(y[i], intercept + slope * x[i], 1 / sqrt(precision));
  }
}
