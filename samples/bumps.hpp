// An unnormalised multimodal density in one dimension.
//   hastings sample samples/bumps.hpp
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.parameter("x");
  m += log(0.2 + square(sin(3 * x))) - 0.5 * square(x);
}
