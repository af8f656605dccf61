// A Student t sample with unknown degrees of freedom.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto mu = declare_location(m, "mu", 10);
  auto sigma = declare_scale(m, "sigma", 5);
  auto nu = declare_positive(m, "nu", 10);
  for (int i = 0; i < y.size(); ++i) {
    m += student_t_lpdf(y[i], nu, mu, sigma);
  }
}
