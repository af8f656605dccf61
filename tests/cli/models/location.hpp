// A normal mean with a normal prior, whose posterior and evidence are known exactly.
#include <hastings/model.hpp>
using namespace hastings;

void model(auto& m) {
  auto y = m.data("y");
  auto mu = m.parameter("mu");
  m.prior(normal_lpdf(mu, 0, 10));
  for (int i = 0; i < y.size(); ++i) m += normal_lpdf(y[i], mu, 1);
  m.report("first", y[0]);
}
