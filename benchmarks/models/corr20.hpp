// A correlated normal: W x is standard normal.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto w = m.data("W");
  auto x = m.parameters("x", w.cols());
  for (int i = 0; i < w.rows(); ++i) {
    real<decltype(m)> z = 0;
    for (int j = 0; j < x.size(); ++j) z += w(i, j) * x[j];
    m += -0.5 * square(z);
  }
}
