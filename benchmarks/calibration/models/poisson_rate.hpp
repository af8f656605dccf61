// The rate of a rare event, from counts with unequal exposures.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto exposure = m.data("exposure");
  auto rate = declare_positive(m, "rate", 1);
  for (int i = 0; i < y.size(); ++i) {
    m += poisson_lpmf(y[i], rate * exposure[i]);
  }
}
