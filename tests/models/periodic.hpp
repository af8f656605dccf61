// A periodic parameter with its mode at `period` / 4, and another whose period is a parameter.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto period = m.data("period")[0];
  auto time = m.parameter("time", periodic(0, period));
  m += 4 * sin(time * (2 * pi) / period);
  auto width = m.parameter("width", between(1, 2));
  m.parameter("variable_period", periodic(0, width));
}
