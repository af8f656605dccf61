// Poisson counts whose log rate is a Gaussian process, non-centred.
#include <hastings/model.hpp>
using namespace hastings;

constexpr int point_count = 11;

HASTINGS_FN void model(auto& m) {
  auto x = m.data("x");
  auto counts = m.data("k");
  auto rho = m.parameter("rho", positive);
  auto alpha = m.parameter("alpha", positive);
  auto z = m.parameters("z", point_count);
  m.prior(gamma_lpdf(rho, 25, 4) + normal_lpdf(alpha, 0, 2));

  real<decltype(m)> cholesky_factor[point_count][point_count];
  for (int i = 0; i < point_count; ++i) {
    for (int j = 0; j < i; ++j) {
      cholesky_factor[i][j] = square(alpha) * exp(square(x[i] - x[j]) * (-0.5 / square(rho)));
    }
    cholesky_factor[i][i] = square(alpha) + 1e-10;
  }
  cholesky(cholesky_factor);

  for (int i = 0; i < point_count; ++i) {
    real<decltype(m)> f = 0;
    for (int j = 0; j <= i; ++j) f += cholesky_factor[i][j] * z[j];
    m.prior(normal_lpdf(z[i], 0, 1));
    m += poisson_log_lpmf(counts[i], f);
    m.report("f", i, f);
  }
}
