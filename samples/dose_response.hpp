// A four-parameter logistic curve with known noise, fitted to each synthetic subject.
//   hastings sample samples/dose_response.hpp --data samples/dose_response.csv --by subject
#include <hastings/model.hpp>
using namespace hastings;

constexpr double noise_sd = 0.1;

HASTINGS_FN void model(auto& m) {
  auto log_dose = m.data("log_dose");
  auto response = m.data("response");
  auto bottom = m.parameter("bottom");
  auto top = m.parameter("top");
  auto log_ec50 = m.parameter("log_ec50");
  auto log_slope = m.parameter("log_slope");
  m.prior(normal_lpdf(bottom, 0, 0.2) + normal_lpdf(top, 1, 0.2));
  m.prior(normal_lpdf(log_ec50, 0, 1) + normal_lpdf(log_slope, 0, 0.3));
  auto slope = exp(log_slope);
  for (int i = 0; i < response.size(); ++i) {
    auto response_fraction = inv_logit(slope * (log_dose[i] - log_ec50));
    m += normal_lpdf(response[i], bottom + (top - bottom) * response_fraction, noise_sd);
  }
}
