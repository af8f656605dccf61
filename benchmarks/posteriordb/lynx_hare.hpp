// The Lotka-Volterra equations, fitted to yearly counts of hare and lynx pelts.
#include <hastings/model.hpp>
using namespace hastings;

constexpr int steps_per_year = 4;

HASTINGS_FN void model(auto& m) {
  auto times = m.data("ts");
  auto y_init = m.data("y_init");
  auto y = m.data("y");
  auto theta = m.parameters("theta", 4, positive);
  auto z_init = m.parameters("z_init", 2, positive);
  auto sigma = m.parameters("sigma", 2, positive);
  for (int k = 0; k < 2; ++k) {
    m.prior(normal_lpdf(theta[2 * k], 1, 0.5) + normal_lpdf(theta[2 * k + 1], 0.05, 0.05));
    m.prior(lognormal_lpdf(sigma[k], -1, 1) + lognormal_lpdf(z_init[k], log(10.0), 1));
    m += lognormal_lpdf(y_init[k], log(z_init[k]), sigma[k]);
  }

  const auto compute_derivative = [&](auto /*t*/, const auto& z, auto& rate) {
    rate[0] = (theta[0] - theta[1] * z[1]) * z[0];
    rate[1] = (theta[3] * z[0] - theta[2]) * z[1];
  };
  real<decltype(m)> z[2] = {z_init[0], z_init[1]};
  real<decltype(m)> current_time = 0;
  for (int n = 0; n < times.size(); ++n) {
    const auto step_size = (times[n] - current_time) * (1.0 / steps_per_year);
    for (int step = 0; step < steps_per_year; ++step) {
      rk4_step(z, current_time + step * step_size, step_size, compute_derivative);
    }
    current_time = times[n];
    for (int k = 0; k < 2; ++k) m += lognormal_lpdf(y(n, k), log(z[k]), sigma[k]);
  }
}
