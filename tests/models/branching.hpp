// A half-normal density written with a branch, and names that only one side of the branch uses.
// Above `threshold`, the model reads `table` out of range.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto x = m.parameter("x");
  if (x <= 0) {
    m += -infinity;
    return;
  }
  auto table = m.data("table");
  m += normal_lpdf(x, 0, table(1, 4));
  m.report("exact", int(table[0]) - 16777216);
  if (x > m.scalar("threshold")) m += table[10];
}
