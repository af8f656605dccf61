// A regression of log diamond price on 24 centred predictors. The first column of X is all ones.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.data("X");
  auto y = m.data("Y");
  auto b = m.parameters("b", x.cols() - 1);
  auto intercept = m.parameter("Intercept");
  auto sigma = m.parameter("sigma", positive);
  m.prior(student_t_lpdf(intercept, 3, 8, 10) + student_t_lpdf(sigma, 3, 0, 10));
  for (int k = 0; k < b.size(); ++k) m.prior(normal_lpdf(b[k], 0, 1));

  real<decltype(m)> effect_sum = 0;
  real<decltype(m)> residual_sum = 0;
  for (int i = 0; i < y.size(); ++i) {
    real<decltype(m)> effect = 0;
    for (int k = 0; k < b.size(); ++k) effect += x(i, k + 1) * b[k];
    m += normal_lpdf(y[i], intercept + effect, sigma);
    effect_sum += effect;
    residual_sum += y[i] - (intercept + effect);
  }
  // Centring the predictors adds the mean effect to every residual. Expanding that square saves a
  // second pass over the data.
  m += -(effect_sum / y.size()) * (residual_sum + 0.5 * effect_sum) / square(sigma);
}
