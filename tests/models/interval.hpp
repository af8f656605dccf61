// One bounded parameter. `settings` is {densities::Kind, lower bound, upper bound, mean, sd}.
// For `u_shaped`, both shapes are the fourth element.
#include <hastings/model.hpp>
using namespace hastings;

#include "cases.hpp"

HASTINGS_FN void model(auto& m) {
  auto settings = m.data("settings");
  auto x = m.parameter("x", between(settings[1], settings[2]));
  if (settings[0] == int(densities::beta)) m += beta_lpdf(x, 2, 5);
  if (settings[0] == int(densities::u_shaped)) m += beta_lpdf(x, settings[3], settings[3]);
  if (settings[0] == int(densities::normal)) m += normal_lpdf(x, settings[3], settings[4]);
}
