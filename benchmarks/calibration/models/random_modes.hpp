// A mixture of multivariate normals, or of Student t distributions if nu > 0. Component k has its
// centre in row k of `centres`, and the inverse of its Cholesky factor in row k of `whitening`.
#include <hastings/model.hpp>
using namespace hastings;

constexpr int max_component_count = 3;

HASTINGS_FN void model(auto& m) {
  auto centres = m.data("centres");
  auto whitening = m.data("whitening");
  auto log_coefficients = m.data("log_coefficients");
  auto nu = m.scalar("nu");
  const int dimension = centres.cols();
  auto x = m.parameters("x", dimension);

  real<decltype(m)> log_terms[max_component_count] = {};
  for (int k = 0; k < centres.rows(); ++k) {
    real<decltype(m)> squared_distance = 0;
    for (int i = 0; i < dimension; ++i) {
      real<decltype(m)> z = 0;
      for (int j = 0; j <= i; ++j) z += whitening(k, i * dimension + j) * (x[j] - centres(k, j));
      squared_distance += square(z);
    }
    if (nu > 0) {
      log_terms[k] = log_coefficients[k] - 0.5 * (nu + dimension) * log1p(squared_distance / nu);
    } else {
      log_terms[k] = log_coefficients[k] - 0.5 * squared_distance;
    }
  }

  auto log_density = log_terms[0];
  auto max_log_term = log_terms[0];
  for (int k = 1; k < centres.rows(); ++k) {
    log_density = log_sum_exp(log_density, log_terms[k]);
    max_log_term = max(max_log_term, log_terms[k]);
  }
  m += log_density;
  for (int k = 0; k < centres.rows(); ++k) m.report("in_mode", k, log_terms[k] >= max_log_term);
}
