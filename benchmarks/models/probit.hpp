// A probit regression.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.data("X");
  auto y = m.data("y");
  auto beta = m.parameters("beta", x.cols());
  for (int k = 0; k < beta.size(); ++k) m.prior(normal_lpdf(beta[k], 0, 1));
  for (int i = 0; i < y.size(); ++i) m += log(Phi((2 * y[i] - 1) * dot(x.row(i), beta)));
}
