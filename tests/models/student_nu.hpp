// A Student t whose degrees of freedom have a Cauchy prior.
#include <hastings/model.hpp>
using namespace hastings;

void model(auto& m) {
  auto y = m.data("y");
  auto nu = m.parameter("nu", positive);
  m.prior(cauchy_lpdf(nu, 0, 5));
  for (int i = 0; i < y.size(); ++i) m += student_t_lpdf(y[i], nu, 0, 1);
  m.report("log_nu", log(nu));
}
