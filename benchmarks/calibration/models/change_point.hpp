// Poisson counts whose rate changes once, at an unknown index.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto y = m.data("y");
  auto early = declare_positive(m, "early", 5);
  auto late = declare_positive(m, "late", 5);
  auto change = m.parameter("change", integer(1, y.size() - 1));
  for (int i = 0; i < y.size(); ++i) {
    m += poisson_lpmf(y[i], select(i < change, early, late));
  }
}
