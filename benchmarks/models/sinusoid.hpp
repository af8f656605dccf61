// A sinusoid with unit normal noise. p is (amplitude, angular frequency, phase).
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto t = m.data("t");
  auto y = m.data("y");
  auto p = m.parameters("p", 3);
  for (int k = 0; k < p.size(); ++k) m.prior(normal_lpdf(p[k], 0, 1));
  for (int i = 0; i < y.size(); ++i) m += normal_lpdf(y[i], p[0] * sin(p[1] * t[i] + p[2]), 1);
}
