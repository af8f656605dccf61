// A normal sample in which outliers have 10 times the standard deviation.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto outlier_probability = declare_probability(m, "outlier_probability");
  auto mu = declare_location(m, "mu", 10);
  auto sigma = declare_scale(m, "sigma", 5);
  for (int i = 0; i < y.size(); ++i) {
    m += log_mix(outlier_probability, normal_lpdf(y[i], mu, 10 * sigma),
                 normal_lpdf(y[i], mu, sigma));
  }
}
