// A density with a peak every 0.01 in x. One peak, at x = 7, is `height` above the others, and only
// where y is near 5.
#include <hastings/model.hpp>
using namespace hastings;

void model(auto& m) {
  auto x = m.parameter("x", between(-100, 100));
  auto y = m.parameter("y");
  m.prior(normal_lpdf(y, 5, 0.1));
  m += 1e6 * cos(200 * pi * x) + m.scalar("height") * exp(-square((x - 7) / 0.003) - square(y - 5));
}
