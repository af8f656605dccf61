// One unbounded parameter under any of several densities, so that many tests share one compilation.
// `settings` is {densities::Kind, mean, sd, log density offset, threshold of "below"}. The mean,
// the sd and the offset apply only to the normal density.
#include <hastings/model.hpp>
using namespace hastings;

#include "cases.hpp"

HASTINGS_FN void model(auto& m) {
  auto x = m.parameter("x");
  auto settings = m.data("settings");
  switch (static_cast<densities::Kind>(int(settings[0]))) {
    case densities::normal:
      m += normal_lpdf(x, settings[1], settings[2]) - settings[3];
      break;
    case densities::unconstrained_gamma:
      m += 2 * log(x) - x;
      break;
    case densities::infinite_above_three:
      m += select(x > 3, infinity, -0.5 * x * x);
      break;
    case densities::exponential:
      m += exponential_lpdf(x, 1);
      break;
    case densities::empty_support:
      m += -infinity;
      break;
    case densities::unit_interval:
      m += select(x > 0 && x < 1, 0, -infinity);
      break;
    case densities::cauchy:
      m += cauchy_lpdf(x, 0, 1);
      break;
    case densities::bimodal:
      m.prior(normal_lpdf(x, 0, 30));
      m += log_mix(0.25, normal_lpdf(x, -10, 1), normal_lpdf(x, 10, 1));
      break;
    case densities::uniform_prior:
      m.prior(uniform_lpdf(x, -10, 10));
      m += normal_lpdf(x, 0, 1);
      break;
    case densities::half_likelihood:
      m.prior(normal_lpdf(x, 0, 1));
      m += select(x > 0, 0, -infinity);
      break;
    default:
      break;
  }
  m.report("below", x < settings[4]);
  m.report("square", x * x);
  m.report("constant", 0.1);
}
