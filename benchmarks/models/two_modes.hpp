// An equal mixture of two unit normals in five dimensions, with means 20 apart on the diagonal.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.parameters("x", 5);
  const double centre = 10 / sqrt(5.0);
  real<decltype(m)> left_log_density = 0;
  real<decltype(m)> right_log_density = 0;
  for (int i = 0; i < x.size(); ++i) {
    left_log_density += normal_lpdf(x[i], -centre, 1);
    right_log_density += normal_lpdf(x[i], centre, 1);
  }
  m += log_mix(0.5, left_log_density, right_log_density);
}
