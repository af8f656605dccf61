#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto bits = m.parameters("bits", 2, integer(0, 1));
  m.parameter("die", integer(-2, 3));
  auto weights = m.data("weights");
  m += log(weights[m.parameter("k", integer(0, m.scalar("max_index")))]);
  auto angle = m.parameter("angle", periodic(0, 2 * pi));
  m += 2 * cos(angle);
  m.report("sum", bits[0] + bits[1]);
  m.report("cos", cos(angle));
  m.report("sin", sin(angle));
}
