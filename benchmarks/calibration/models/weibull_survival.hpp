// Right-censored Weibull lifetimes in days, with its own density.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto time = m.data("time");
  auto died = m.data("died");
  auto shape = declare_positive(m, "shape", 2);
  auto scale = declare_positive(m, "scale", 500);
  for (int i = 0; i < time.size(); ++i) {
    if (died[i] == 1) m += log(shape / scale) + (shape - 1) * log(time[i] / scale);
    m -= pow(time[i] / scale, shape);
  }
}
