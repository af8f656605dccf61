// Poisson counts with excess zeros.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto zero_probability = declare_probability(m, "zero_probability");
  auto rate = declare_positive(m, "rate", 5);
  for (int i = 0; i < y.size(); ++i) {
    if (y[i] == 0) {
      m += log(zero_probability + (1 - zero_probability) * exp(-rate));
    } else {
      m += log1m(zero_probability) + poisson_lpmf(y[i], rate);
    }
  }
}
