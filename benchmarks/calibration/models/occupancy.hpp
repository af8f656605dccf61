// Site occupancy with imperfect detection.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto visits = m.data("visits");
  auto y = m.data("y");
  auto occupancy = declare_probability(m, "occupancy");
  auto detection = declare_probability(m, "detection");
  for (int i = 0; i < y.size(); ++i) {
    auto probability = occupancy * exp(binomial_lpmf(y[i], visits[i], detection));
    if (y[i] == 0) probability += 1 - occupancy;
    m += log(probability);
  }
}
