// One slope per series; x is shared by all series.
#include <hastings/model.hpp>
using namespace hastings;
void model(auto& m) {
  auto x = m.data("x");
  auto y = m.data("y");
  auto slope = m.parameter("slope");
  m.prior(normal_lpdf(slope, 0, 10));
  for (int i = 0; i < x.size(); ++i) m += normal_lpdf(y[i], slope * x[i], 0.1);
}
