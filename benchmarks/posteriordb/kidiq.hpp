// A regression of children's test scores on their mothers' IQ.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto score = m.data("kid_score");
  auto iq = m.data("mom_iq");
  auto beta = m.parameters("beta", 2);
  auto sigma = m.parameter("sigma", positive);
  m.prior(cauchy_lpdf(sigma, 0, 2.5));
  for (int i = 0; i < score.size(); ++i) {
    m += normal_lpdf(score[i], beta[0] + beta[1] * iq[i], sigma);
  }
}
