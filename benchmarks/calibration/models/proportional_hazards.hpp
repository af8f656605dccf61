// Right-censored exponential lifetimes in two treatment arms.
#include "priors.hpp"

HASTINGS_FN void model(auto& m) {
  auto time = m.data("time");
  auto died = m.data("died");
  auto treated = m.data("treated");
  auto baseline = declare_positive(m, "baseline", 1);
  auto effect = declare_location(m, "effect", 2.5);
  for (int i = 0; i < time.size(); ++i) {
    auto hazard = baseline * exp(effect * treated[i]);
    m += died[i] * log(hazard) - hazard * time[i];
  }
}
