// A mixture of two spherical normals. `settings` is the dimension, the weight of the first, and
// then the mean and the sd of each.
#include <hastings/model.hpp>
using namespace hastings;

void model(auto& m) {
  auto settings = m.data("settings");
  auto x = m.parameters("x", int(settings[0]));
  real<decltype(m)> first = 0;
  real<decltype(m)> second = 0;
  for (auto value : x) {
    first += normal_lpdf(value, settings[2], settings[3]);
    second += normal_lpdf(value, settings[4], settings[5]);
  }
  m += log_mix(settings[1], first, second);
  m.report("in_first", inv_logit(logit(settings[1]) + first - second));
}
