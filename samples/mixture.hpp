// Two modes 20 sd apart. One is five times narrower than the other, and has weight 0.3.
//   hastings sample samples/mixture.hpp --temper
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.parameters("x", 5);
  const double centre = 10 / sqrt(5.0);
  real<decltype(m)> log_prior = 0;
  real<decltype(m)> narrow_log_density = 0;
  real<decltype(m)> wide_log_density = 0;
  for (int i = 0; i < x.size(); ++i) {
    log_prior += normal_lpdf(x[i], 0, 10);
    narrow_log_density += normal_lpdf(x[i], -centre, 0.2);
    wide_log_density += normal_lpdf(x[i], centre, 1);
  }
  m.prior(log_prior);
  // With the prior divided out, the posterior is exactly the mixture, and the log evidence is 0.
  m += log_mix(0.3, narrow_log_density, wide_log_density) - log_prior;
  m.report("in_narrow_mode", narrow_log_density > wide_log_density);
}
