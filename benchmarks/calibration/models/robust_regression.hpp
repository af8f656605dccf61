// Linear regression with Student t errors of 4 degrees of freedom.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto x = m.data("x");
  auto y = m.data("y");
  auto intercept = declare_location(m, "intercept", 5);
  auto slope = declare_location(m, "slope", 2.5);
  auto sigma = declare_scale(m, "sigma", 2.5);
  for (int i = 0; i < y.size(); ++i) {
    m += student_t_lpdf(y[i], 4, intercept + slope * x[i], sigma);
  }
}
