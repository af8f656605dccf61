// A regression of earnings on height, with flat priors. The intercept is near -60,000.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto earn = m.data("earn");
  auto height = m.data("height");
  auto beta = m.parameters("beta", 2);
  auto sigma = m.parameter("sigma", positive);
  for (int i = 0; i < earn.size(); ++i) {
    m += normal_lpdf(earn[i], beta[0] + beta[1] * height[i], sigma);
  }
}
