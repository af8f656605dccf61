// A logistic regression on synthetic data. The first column of X is all ones.
//   hastings sample samples/logistic.hpp --data samples/logistic.json
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.data("X");
  auto y = m.data("y");
  auto beta = m.parameters("beta", x.cols());
  for (int k = 0; k < beta.size(); ++k) m.prior(normal_lpdf(beta[k], 0, 1));
  m += bernoulli_logit_glm_lpmf(y, x, 0, beta);
}
