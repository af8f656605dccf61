#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto mu = m.parameter("mu");
  m.prior(normal_lpdf(mu, 0, 10));
  for (auto value : y) m += normal_lpdf(value, mu, 1);
}
