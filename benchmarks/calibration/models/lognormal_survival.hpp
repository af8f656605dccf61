// Right-censored lognormal lifetimes, with its own survival function.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto time = m.data("time");
  auto died = m.data("died");
  auto mu = declare_location(m, "mu", 10);
  auto sigma = declare_scale(m, "sigma", 2.5);
  for (int i = 0; i < time.size(); ++i) {
    if (died[i] == 1) {
      m += lognormal_lpdf(time[i], mu, sigma);
    } else {
      m += log(1 - Phi((log(time[i]) - mu) / sigma));
    }
  }
}
