// Weibull lifetimes with right censoring: died[i] is 0 if time[i] is censored.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto time = m.data("time");
  auto died = m.data("died");
  auto shape = m.parameter("shape", positive);
  auto scale = m.parameter("scale", positive);
  m.prior(lognormal_lpdf(shape, 0, 1) + lognormal_lpdf(scale, 0, 1));
  for (int i = 0; i < time.size(); ++i) {
    auto cumulative_hazard = pow(time[i] / scale, shape);
    m += died[i] * log(shape * cumulative_hazard) - cumulative_hazard;
  }
}
