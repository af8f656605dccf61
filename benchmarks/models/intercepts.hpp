// Normal outcomes with an intercept for each group.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto group = m.data("group");
  auto a = m.parameters("a", int(m.scalar("groups")));
  auto sigma = m.parameter("sigma", positive);
  m.prior(lognormal_lpdf(sigma, 0, 1));
  for (int k = 0; k < a.size(); ++k) m.prior(normal_lpdf(a[k], 0, 1));
  for (int i = 0; i < y.size(); ++i) m += normal_lpdf(y[i], a[int(group[i])], sigma);
}
