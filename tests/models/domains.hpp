// Every continuous domain, each under a density whose mean is known.
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN auto subtract(const auto& a, const auto& b) { return a - b; }

HASTINGS_FN void model(auto& m) {
  m += exponential_lpdf(m.parameter("lower_bounded", above(2)) - 2, 1);
  m += exponential_lpdf(-1 - m.parameter("upper_bounded", below(-1)), 2);
  auto first = m.parameter("first", between(0, 1));
  m.parameter("second", between(0, 1 - first));
  auto sorted = m.parameters("sorted", 2, ordered);
  m += std_normal_lpdf(sorted[0]) + std_normal_lpdf(sorted[1]);
  auto waiting_times = m.parameters("waiting_times", 2, positive_ordered);
  m += exponential_lpdf(waiting_times[0], 1) + exponential_lpdf(waiting_times[1], 1);
  m += dirichlet_lpdf(m.parameters("probabilities", 3, simplex), m.data("alpha"));
  // Compilers evaluate these two arguments in different orders.
  m += normal_lpdf(subtract(m.parameter("a", between(4, 5)), m.parameter("b", between(0, 1))), 4,
                   1e3);
}
