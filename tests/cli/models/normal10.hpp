#include <hastings/model.hpp>
using namespace hastings;

void model(auto& m) {
  auto x = m.parameters("x", 10);
  for (int i = 0; i < 10; ++i) m += normal_lpdf(x[i], 0, 1);
}
