// The logistic regression of samples/logistic.hpp, written with explicit loops.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.data("X");
  auto y = m.data("y");
  auto beta = m.parameters("beta", x.cols());
  for (int k = 0; k < beta.size(); ++k) m.prior(normal_lpdf(beta[k], 0, 1));
  for (int i = 0; i < y.size(); ++i) {
    real<decltype(m)> log_odds = 0;
    for (int k = 0; k < beta.size(); ++k) log_odds += x(i, k) * beta[k];
    m += bernoulli_logit_lpmf(y[i], log_odds);
  }
}
