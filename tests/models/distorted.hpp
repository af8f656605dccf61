// Models whose own formulas round or overflow, or that lie far from the initial points.
#include <hastings/model.hpp>

#include "cases.hpp"
using namespace hastings;

void model(auto& m) {
  using namespace distortions;
  auto y = m.data("y");
  const int kind = int(m.scalar("kind"));
  auto scale = m.parameter("scale", positive);
  if (kind == cancelling_lbeta) {
    auto other = m.parameter("other", positive);
    m.prior(-2.5 * log(scale + other));
    for (auto count : y) m += lbeta(scale + count, other + 20 - count) - lbeta(scale, other);
    m.report("rate", scale / (scale + other));
    return;
  }
  auto x = m.parameter("x");
  m.prior(lognormal_lpdf(scale, 0, 1));
  if (kind == overflowing_truncation) {
    m.prior(normal_lpdf(x, 0, 10));
    for (auto value : y) m += normal_lpdf(value, x, scale) - log(1 - Phi(-x / scale));
  } else if (kind == overflowing_logistic) {
    m += normal_lpdf(x, 0, 1000) + log(exp(x) / (1 + exp(x)));
  } else if (kind == large_constant) {
    for (auto value : y) m += normal_lpdf(value, x, 1);
  } else if (kind == rounded_sum) {
    m += std_normal_lpdf(x) + (lgamma(1e15 * scale + 1) - lgamma(1e15 * scale) - log(scale));
  } else if (kind == distant_location) {
    m += normal_lpdf(x, y[0], 0.002);
  } else if (kind == overflowing_softplus) {
    m += normal_lpdf(x, 0, 30) + 30 * x - log(1 + exp(30 * x));
  } else if (kind == cancelling_tail) {
    m += normal_lpdf(x, 16, 1) + log(1 - Phi(x));
  } else if (kind == intended_zero) {
    m += log(select(x > 0 && x < 1, 2 * x, 0));
  } else if (kind == robust_location) {
    m.prior(cauchy_lpdf(x, 0, 10) - lognormal_lpdf(scale, 0, 1) + cauchy_lpdf(scale, 0, 5));
    for (auto value : y) m += student_t_lpdf(value, 4, x, scale);
  } else if (kind == flat_mean) {
    auto effect = m.parameter("effect");
    m.prior(normal_lpdf(effect, x, 1));
    m += normal_lpdf(y[0], effect, 1);
  } else if (kind == vague_gamma) {
    m.prior(std_normal_lpdf(x) - lognormal_lpdf(scale, 0, 1) + gamma_lpdf(scale, 0.001, 0.001));
    m += poisson_lpmf(7, scale);
  } else {
    auto effects = m.parameters("effects", y.size());
    m.prior(normal_lpdf(x, 0, 5) - lognormal_lpdf(scale, 0, 1) + normal_lpdf(scale, 0, 5));
    for (int j = 0; j < y.size(); ++j)
      m += normal_lpdf(effects[j], x, scale) + normal_lpdf(y[j], effects[j], 1);
  }
}
