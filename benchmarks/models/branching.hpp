// Huber's density in D dimensions. It branches on a parameter, so the CPU cannot use SIMD.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.parameters("x", int(m.scalar("D")));
  for (int i = 0; i < x.size(); ++i) {
    if (abs(x[i]) < 1) {
      m += -0.5 * square(x[i]);
    } else {
      m += 0.5 - abs(x[i]);
    }
  }
}
