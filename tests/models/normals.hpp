#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto sd = m.data("sd");
  auto x = m.parameters("x", sd.size());
  for (int i = 0; i < x.size(); ++i) m += normal_lpdf(x[i], 0, sd[i]);
}
