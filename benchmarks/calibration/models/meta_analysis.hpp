// A non-centred random-effects meta-analysis.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto standard_error = m.data("standard_error");
  auto mu = declare_location(m, "mu", 1);
  auto tau = declare_scale(m, "tau", 1);
  auto z = m.parameters("z", y.size());
  for (int i = 0; i < y.size(); ++i) {
    m.prior(std_normal_lpdf(z[i]));
    m += normal_lpdf(y[i], mu + tau * z[i], standard_error[i]);
  }
}
