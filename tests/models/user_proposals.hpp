// A standard normal under asymmetric proposals. `settings` is {user_proposals::Kind, proposal sd}.
#include <hastings/model.hpp>
using namespace hastings;

#include "cases.hpp"

HASTINGS_FN void model(auto& m) {
  auto x = m.parameter("x");
  m += std_normal_lpdf(x);
  m.report("square", x * x);
}

HASTINGS_FN auto get_proposal_mean(const auto& from) {
  const int kind = int(from.data("settings")[0]);
  return select(kind == user_proposals::independent, 0,
                select(kind == user_proposals::drifting, from[0] + 0.5, 0.9 * from[0]));
}

HASTINGS_FN auto get_proposal_sd(const auto& from) { return from.data("settings")[1]; }

HASTINGS_FN void propose(auto& to, const auto& from, auto& rng) {
  // Discarded uniform draws must not change the distribution of later draws.
  for (int i = 0; i < 5; ++i) rng.uniform();
  to[0] = get_proposal_mean(from) + get_proposal_sd(from) * rng.normal();
}

HASTINGS_FN auto proposal_lpdf(const auto& to, const auto& from) {
  return normal_lpdf(to[0], get_proposal_mean(from), get_proposal_sd(from));
}
