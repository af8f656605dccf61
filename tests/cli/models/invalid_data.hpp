// Gives the columns `y` and `z` to the distribution that the data `case` selects. A test finds each
// line by its trailing comment.
#include <hastings/model.hpp>
using namespace hastings;

void model(auto& m) {
  const auto y = m.data("y");
  const auto z = m.data("z");
  const int selected_case = int(m.data("case")[0]);
  const auto p = m.parameter("p", between(0, 1));
  for (int i = 0; i < y.size(); ++i) {
    int case_count = 0;
    const auto is_selected = [&] { return case_count++ == selected_case; };
    if (is_selected()) m += poisson_lpmf(y[i], p);                                    // poisson
    if (is_selected()) m += poisson_log_lpmf(y[i] - 1, p);                            // shifted
    if (is_selected()) m += binomial_lpmf(y[i], z[i], p);                             // binomial
    if (is_selected()) m += bernoulli_lpmf(int(y[i]), p);                             // bernoulli
    if (is_selected()) m += normal_lpdf(y[i], p, z[i]);                               // normal
    if (is_selected()) m += normal_lpdf(y[i], p * z[i], 1);                           // regression
    if (is_selected()) m += poisson_lpmf(y[i], p * z[i]);                             // exposure
    if (is_selected()) m += lognormal_lpdf(y[i], p, 1);                               // lognormal
    if (is_selected()) m += select(y[i] > 0, lognormal_lpdf(y[i], p, 1), log(p));     // hurdle
    if (is_selected()) m += log_mix(p, exponential_lpdf(y[i], 1), -square(y[i]));     // mixture
    if (is_selected()) m += log(Phi(z[i] - p) - Phi(y[i] - p));                       // censored
    if (is_selected()) m += select(z[i] == 0, poisson_lpmf(y[i], p), -square(y[i]));  // unused_arm
  }
}
