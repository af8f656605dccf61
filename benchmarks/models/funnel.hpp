// Neal's funnel in ten dimensions: v is the log variance of the other nine.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto v = m.parameter("v");
  auto x = m.parameters("x", 9);
  m.prior(normal_lpdf(v, 0, 3));
  for (int i = 0; i < x.size(); ++i) m.prior(normal_lpdf(x[i], 0, exp(0.5 * v)));
}
