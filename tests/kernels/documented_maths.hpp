// Calls every name in the Maths table of docs/models.md, on parameters, data and built-in types.
// The calls are instantiated but not evaluated: generating their code takes ten times as long.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hastings/model.hpp>
using namespace hastings;

// `sizeof` instantiates a function whose return type is deduced, and generates no code.
#define INSTANTIATE(...) static_assert(sizeof(__VA_ARGS__) > 0)
#define CALL_UNARY(name)     \
  sum += to_number(name(p)); \
  INSTANTIATE(name(y[0]));   \
  INSTANTIATE(name(0.5));    \
  INSTANTIATE(name(1))
#define CALL_BINARY(name)       \
  sum += name(p, q);            \
  INSTANTIATE(name(y[0], 2));   \
  INSTANTIATE(name(2, 0.5));    \
  INSTANTIATE(name(0.5, 2));    \
  INSTANTIATE(name(0.5F, 0.5)); \
  INSTANTIATE(name(2, 1))
#define CALL_CMATH_UNARY(name) \
  CALL_UNARY(name);            \
  INSTANTIATE(std::name(0.5)); \
  INSTANTIATE(std::name(1))
#define CALL_CMATH_BINARY(name)   \
  CALL_BINARY(name);              \
  INSTANTIATE(std::name(2, 0.5)); \
  INSTANTIATE(std::name(2, 1))
#define CALL_DISTRIBUTION(name, ...)                   \
  sum += [&](auto a) { return name(__VA_ARGS__); }(p); \
  static_cast<void>([&](int a) { return name(__VA_ARGS__); })

/// Converts the mask that a classification function returns.
template <class Value>
auto to_number(const Value& value) {
  if constexpr (math::Number<Value>) {
    return value;
  } else {
    return select(value, 1, 0);
  }
}

auto call_documented_maths(auto& m) {
  auto y = m.data("y");
  auto x = m.data("x");
  auto theta = m.parameters("theta", 2, simplex);
  auto p = 0.5 + 0.25 * theta[0];
  auto q = 0.25 * p;
  real<decltype(m)> sum = 0;

  CALL_CMATH_UNARY(exp);
  CALL_CMATH_UNARY(exp2);
  CALL_CMATH_UNARY(expm1);
  CALL_CMATH_UNARY(log);
  CALL_CMATH_UNARY(log2);
  CALL_CMATH_UNARY(log10);
  CALL_CMATH_UNARY(log1p);
  CALL_CMATH_UNARY(sqrt);
  CALL_CMATH_UNARY(cbrt);
  CALL_CMATH_UNARY(abs);
  CALL_CMATH_UNARY(fabs);
  CALL_CMATH_UNARY(floor);
  CALL_CMATH_UNARY(ceil);
  CALL_CMATH_UNARY(trunc);
  CALL_CMATH_UNARY(round);
  CALL_CMATH_UNARY(erf);
  CALL_CMATH_UNARY(erfc);
  CALL_CMATH_UNARY(lgamma);
  CALL_CMATH_UNARY(tgamma);
  CALL_CMATH_UNARY(isnan);
  CALL_CMATH_UNARY(isinf);
  CALL_CMATH_UNARY(isfinite);
  CALL_CMATH_UNARY(sin);
  CALL_CMATH_UNARY(cos);
  CALL_CMATH_UNARY(tan);
  CALL_CMATH_UNARY(asin);
  CALL_CMATH_UNARY(acos);
  CALL_CMATH_UNARY(atan);
  CALL_CMATH_UNARY(sinh);
  CALL_CMATH_UNARY(cosh);
  CALL_CMATH_UNARY(tanh);
  CALL_CMATH_UNARY(asinh);
  CALL_CMATH_UNARY(acosh);
  CALL_CMATH_UNARY(atanh);
  CALL_CMATH_BINARY(pow);
  CALL_CMATH_BINARY(hypot);
  CALL_CMATH_BINARY(fmin);
  CALL_CMATH_BINARY(fmax);
  CALL_CMATH_BINARY(fmod);
  CALL_CMATH_BINARY(copysign);
  CALL_CMATH_BINARY(atan2);
  CALL_UNARY(square);
  CALL_UNARY(logit);
  CALL_UNARY(inv_logit);
  CALL_UNARY(log_inv_logit);
  CALL_UNARY(log1m);
  CALL_UNARY(log1p_exp);
  CALL_UNARY(log1m_exp);
  CALL_UNARY(log_factorial);
  CALL_UNARY(Phi);
  CALL_UNARY(log_Phi);
  CALL_BINARY(min);
  CALL_BINARY(max);
  CALL_BINARY(log_sum_exp);
  CALL_BINARY(log_diff_exp);
  CALL_BINARY(multiply_log);
  CALL_BINARY(lchoose);
  CALL_BINARY(lbeta);
  CALL_DISTRIBUTION(normal_lpdf, q, a, a);
  CALL_DISTRIBUTION(std_normal_lpdf, a);
  CALL_DISTRIBUTION(lognormal_lpdf, q, a, a);
  CALL_DISTRIBUTION(student_t_lpdf, q, a, a, a);
  CALL_DISTRIBUTION(cauchy_lpdf, q, a, a);
  CALL_DISTRIBUTION(double_exponential_lpdf, q, a, a);
  CALL_DISTRIBUTION(uniform_lpdf, q, 0, a);
  CALL_DISTRIBUTION(exponential_lpdf, q, a);
  CALL_DISTRIBUTION(gamma_lpdf, q, a, a);
  CALL_DISTRIBUTION(inv_gamma_lpdf, q, a, a);
  CALL_DISTRIBUTION(beta_lpdf, q, a, a);
  CALL_DISTRIBUTION(poisson_lpmf, y[0], a);
  CALL_DISTRIBUTION(poisson_log_lpmf, y[0], a);
  CALL_DISTRIBUTION(binomial_lpmf, y[0], 2, a);
  CALL_DISTRIBUTION(binomial_logit_lpmf, y[0], 2, a);
  CALL_DISTRIBUTION(bernoulli_lpmf, y[0], a);
  CALL_DISTRIBUTION(bernoulli_logit_lpmf, y[0], a);
  CALL_DISTRIBUTION(neg_binomial_lpmf, y[0], a, a);
  CALL_DISTRIBUTION(neg_binomial_2_lpmf, y[0], a, a);
  CALL_DISTRIBUTION(normal_lcdf, q, a, a);
  CALL_DISTRIBUTION(normal_lccdf, q, a, a);

  sum += log_mix(p, q, p) + select(p < infinity, pi, 0) + dot(theta, y);
  sum += dirichlet_lpdf(theta, y) + bernoulli_logit_glm_lpmf(y, x, p, theta);

  real<decltype(m)> state[1] = {p};
  rk4_step(state, 0, 0.1, [](auto /*t*/, const auto& value, auto& rate) { rate[0] = -value[0]; });
  real<decltype(m)> matrix[1][1] = {{p}};
  cholesky(matrix);
  sum += state[0] + matrix[0][0];

  sum += y[static_cast<std::size_t>(std::clamp(y.size(), 0, 1))];
  return sum;
}

void model(auto& m) {
  m += std_normal_lpdf(m.parameter("x"));
  INSTANTIATE(call_documented_maths(m));
}
