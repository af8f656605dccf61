#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.data("X");
  auto alpha = m.parameter("alpha");
  auto beta = m.parameters("beta", x.cols());
  m.prior(std_normal_lpdf(alpha));
  for (auto slope : beta) m.prior(std_normal_lpdf(slope));
  m += bernoulli_logit_glm_lpmf(m.data("y"), x, alpha, beta);
}
