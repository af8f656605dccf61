// A standard normal in D dimensions.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.parameters("x", int(m.scalar("D")));
  for (int i = 0; i < x.size(); ++i) m += -0.5 * square(x[i]);
}
