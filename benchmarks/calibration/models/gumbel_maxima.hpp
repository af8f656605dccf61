// Annual maxima with a Gumbel distribution, with its own density.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto mu = declare_location(m, "mu", 100);
  auto sigma = declare_scale(m, "sigma", 25);
  for (int i = 0; i < y.size(); ++i) {
    auto z = (y[i] - mu) / sigma;
    m -= log(sigma) + z + exp(-z);
  }
}
