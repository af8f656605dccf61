// An SIR epidemic, fitted to synthetic daily counts of infected individuals.
//   hastings sample samples/epidemic.hpp --data samples/epidemic.csv
#include <hastings/model.hpp>
using namespace hastings;

constexpr double population = 1000;

HASTINGS_FN void model(auto& m) {
  auto ill = m.data("ill");
  auto contact = m.parameter("contact", positive);
  auto recovery = m.parameter("recovery", positive);
  auto first_ill = m.parameter("first_ill", between(0, 20));
  m.prior(lognormal_lpdf(contact, -0.5, 0.5) + lognormal_lpdf(recovery, -1.5, 0.5));
  m.prior(uniform_lpdf(first_ill, 0, 20));

  // The state is the number susceptible and the number infected.
  const auto compute_derivative = [&](auto /*t*/, const auto& state, auto& rate) {
    const auto infection_rate = contact * state[0] * state[1] * (1 / population);
    rate[0] = -infection_rate;
    rate[1] = infection_rate - recovery * state[1];
  };
  real<decltype(m)> state[2] = {population - first_ill, first_ill};
  for (int day = 0; day < ill.size(); ++day) {
    m += poisson_lpmf(ill[day], state[1]);
    rk4_step(state, day, 1.0, compute_derivative);
  }
  m.report("reproduction_number", contact / recovery);
}
