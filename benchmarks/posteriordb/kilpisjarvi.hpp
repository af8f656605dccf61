// A regression of summer temperature on the uncentred year. The posterior correlation of alpha and
// beta is near -1.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.data("x");
  auto y = m.data("y");
  auto alpha = m.parameter("alpha");
  auto beta = m.parameter("beta");
  auto sigma = m.parameter("sigma", positive);
  m.prior(normal_lpdf(alpha, m.scalar("pmualpha"), m.scalar("psalpha")));
  m.prior(normal_lpdf(beta, m.scalar("pmubeta"), m.scalar("psbeta")));
  for (int i = 0; i < y.size(); ++i) m += normal_lpdf(y[i], alpha + beta * x[i], sigma);
}
