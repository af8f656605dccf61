// Haario's twisted normal. The means are 0, and the variances 100 and 19.
//   hastings sample samples/banana.hpp
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.parameter("x");
  auto y = m.parameter("y");
  m += normal_lpdf(x, 0, 10);
  m += normal_lpdf(y, -0.03 * (square(x) - 100), 1);
}
