// Checks the densities and special functions against values computed with mpmath.
// make_reference_values.py generates reference_values.csv.
#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "tests/math/number_types.hpp"
#include "tests/source_path.hpp"

namespace hastings::tests {

struct ReferenceValue {
  std::string function;
  double expected = 0;
  double sensitivity = 0;
  std::array<double, 3> arguments{};
};

std::vector<ReferenceValue> read_reference_values() {
  std::ifstream file(hastings::tests::get_source_path("tests/math/reference_values.csv"));
  std::vector<ReferenceValue> rows;
  for (std::string line; std::getline(file, line);) {
    std::ranges::replace(line, ',', ' ');
    std::istringstream fields(line);
    ReferenceValue& row = rows.emplace_back();
    fields >> row.function >> row.expected >> row.sensitivity;
    for (double& argument : row.arguments) fields >> argument;
  }
  return rows;
}

/// Calls the built-in `name`. `First` is the type of the observation, which is often data.
template <class First, class Real>
Real evaluate_by_name(const std::string& name, First a, Real b, Real c) {
  if (name == "lgamma") return Real(lgamma(a));
  if (name == "log_factorial") return Real(log_factorial(a));
  if (name == "logit") return Real(logit(a));
  if (name == "inv_logit") return Real(inv_logit(a));
  if (name == "log_inv_logit") return Real(log_inv_logit(a));
  if (name == "log1m") return Real(log1m(a));
  if (name == "log1p_exp") return Real(log1p_exp(a));
  if (name == "log1m_exp") return Real(log1m_exp(a));
  if (name == "Phi") return Real(Phi(a));
  if (name == "log_Phi") return Real(log_Phi(a));
  if (name == "log_sum_exp") return log_sum_exp(a, b);
  if (name == "log_diff_exp") return log_diff_exp(a, b);
  if (name == "log_mix") return log_mix(a, b, c);
  if (name == "normal_lcdf") return normal_lcdf(a, b, c);
  if (name == "normal_lccdf") return normal_lccdf(a, b, c);
  if (name == "normal") return normal_lpdf(a, b, c);
  if (name == "lognormal") return lognormal_lpdf(a, b, c);
  if (name == "cauchy") return cauchy_lpdf(a, b, c);
  if (name == "double_exponential") return double_exponential_lpdf(a, b, c);
  if (name == "uniform") return uniform_lpdf(a, b, c);
  if (name == "exponential") return exponential_lpdf(a, b);
  if (name == "bernoulli") return bernoulli_lpmf(a, b);
  if (name == "bernoulli_logit") return bernoulli_logit_lpmf(a, b);
  if (name == "lbeta") return lbeta(a, b);
  if (name == "lchoose") return lchoose(a, b);
  if (name == "student_t") return student_t_lpdf(a, b, 0, c);
  if (name == "gamma") return gamma_lpdf(a, b, c);
  if (name == "inv_gamma") return inv_gamma_lpdf(a, b, c);
  if (name == "beta") return beta_lpdf(a, b, c);
  if (name == "dirichlet")
    return dirichlet_lpdf(std::array{0.125, 0.25, 0.625}, std::array<Real, 3>{a, b, c});
  if (name == "poisson") return poisson_lpmf(a, b);
  if (name == "poisson_log") return poisson_log_lpmf(a, b);
  if (name == "binomial") return binomial_lpmf(a, b, c);
  if (name == "binomial_logit") return binomial_logit_lpmf(a, b, c);
  if (name == "neg_binomial_2") return neg_binomial_2_lpmf(a, b, c);
  if (name == "neg_binomial") return neg_binomial_lpmf(a, b, c);
  throw std::invalid_argument("unknown function " + name);
}

/// Returns the error that `row` may have in the precision `T`.
template <class T>
double compute_tolerance(const ReferenceValue& row) {
  using Limits = std::numeric_limits<T>;
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::contains(names, row.function);
  };
  if (is_one_of({"logit", "inv_logit", "log_inv_logit", "log1m", "log1p_exp", "log1m_exp", "Phi",
                 "log_Phi", "normal_lcdf", "normal_lccdf", "bernoulli", "bernoulli_logit"})) {
    return Limits::epsilon() * (8 * std::abs(row.expected) + 2 * row.sensitivity) +
           4 * Limits::min();
  }
  // A log density sums logarithms of its arguments. A direct formula multiplies them by a shape or
  // a count, up to its limit.
  const bool has_direct_formula =
      is_one_of({"lbeta", "lchoose", "gamma", "inv_gamma", "beta", "dirichlet", "poisson",
                 "poisson_log", "binomial", "binomial_logit", "neg_binomial", "neg_binomial_2"});
  double log_size = 1;
  double multiplier = 1;
  for (const double argument : row.arguments) {
    if (argument != 0) log_size = std::max(log_size, std::abs(std::log(std::abs(argument))));
    if (has_direct_formula && argument < 2 * math::max_direct_count<math::DataScalar<T>>)
      multiplier = std::max(multiplier, argument);
  }
  return Limits::epsilon() * (32 * (1 + std::abs(row.expected)) + 8 * log_size * multiplier);
}

/// Compares `evaluate(name, a, b, c)` with every reference value that `T` can represent.
template <class T, class Evaluate>
void expect_reference_values(const Evaluate& evaluate) {
  const auto is_in_range = [](double x) { return std::abs(x) < std::numeric_limits<T>::max() / 2; };
  const auto is_exact = [&](double x) { return is_in_range(x) && static_cast<T>(x) == x; };
  int checked_count = 0;
  for (const ReferenceValue& row : read_reference_values()) {
    if (!is_in_range(row.expected) || !std::ranges::all_of(row.arguments, is_exact)) continue;
    const auto [a, b, c] = row.arguments;
    EXPECT_NEAR(evaluate(row.function, a, b, c), row.expected, compute_tolerance<T>(row))
        << row.function << "(" << a << ", " << b << ", " << c << ")";
    ++checked_count;
  }
  EXPECT_GT(checked_count, 1500);
}

template <class Real>
class ExtremeArguments : public ::testing::Test {};
TYPED_TEST_SUITE(ExtremeArguments, NumberTypes, ::testing::internal::DefaultNameGenerator);

TYPED_TEST(ExtremeArguments, MatchMpmathForParameters) {
  using Real = TypeParam;
  using T = typename Real::Value;
  // Only the last lane has the tested argument, so one pack takes both formulas.
  const auto in_last_lane = [](double x) {
    T values[Real::lanes];
    std::ranges::fill(values, T(0.5));
    values[Real::lanes - 1] = static_cast<T>(x);
    return math::load<Real>(values);
  };
  expect_reference_values<T>([&](const std::string& name, double a, double b, double c) {
    return get_last_lane(evaluate_by_name(name, in_last_lane(a), in_last_lane(b), in_last_lane(c)));
  });
  expect_reference_values<T>([](const std::string& name, double a, double b, double c) {
    return get_last_lane(evaluate_by_name(name, Real(a), Real(b), Real(c)));
  });
}

TEST(ExtremeScalarArguments, MatchMpmathForDoubles) {
  expect_reference_values<double>(evaluate_by_name<double, double>);
}

TEST(ExtremeScalarArguments, MatchMpmathForData) {
  expect_reference_values<float>([](const std::string& name, double a, double b, double c) {
    using DataScalar = math::DataScalar<float>;
    return evaluate_by_name(name, math::DataElement<float>(static_cast<float>(a), a), DataScalar(b),
                            DataScalar(c));
  });
}

TYPED_TEST(ExtremeArguments, KeepTheResultsAtAndOutsideTheSupportBoundary) {
  using Real = TypeParam;
  const Real large = 1e16;
  for (const Real& actual :
       {gamma_lpdf(0, large, 1), gamma_lpdf(-1, large, -1), beta_lpdf(1, 2, large),
        poisson_lpmf(1e16, Real(0)), binomial_lpmf(3, 1e16, Real(0)),
        binomial_lpmf(2e16, 1e16, Real(0.5)), neg_binomial_2_lpmf(-1, 2, large),
        neg_binomial_2_lpmf(1, 0, large), lchoose(large, -1)}) {
    EXPECT_EQ(get_last_lane(actual), -infinity);
  }
  for (const Real& actual :
       {gamma_lpdf(1, large, -1), beta_lpdf(0.5, 0, large), beta_lpdf(0.5, -0.5, large),
        poisson_lpmf(1e16, Real(-1)), binomial_lpmf(0, 1e16, Real(-0.5)),
        neg_binomial_2_lpmf(0, -0.5, large), neg_binomial_2_lpmf(1e16, 1, Real(0))}) {
    EXPECT_TRUE(std::isnan(get_last_lane(actual)));
  }
  EXPECT_NEAR(get_last_lane(binomial_lpmf(0, 1e16, Real(0))), 0, 1e-5);
  EXPECT_NEAR(get_last_lane(neg_binomial_2_lpmf(0, 0, large)), 0, 1e-5);
  EXPECT_NEAR(get_last_lane(beta_lpdf(0, 1, large)), std::log(1e16), 1e-4);
}

TYPED_TEST(ExtremeArguments, DirichletDoesNotAmplifyTheRoundingOfASimplex) {
  using Real = TypeParam;
  using T = typename Real::Value;
  // The direct formula would move by 2 concentration epsilon = 1.
  constexpr double epsilon = std::numeric_limits<T>::epsilon();
  const Real concentration = 0.5 / epsilon;
  EXPECT_NEAR(get_last_lane(dirichlet_lpdf(std::array<Real, 2>{0.5, 0.5 + epsilon}, concentration)),
              get_last_lane(beta_lpdf(0.5, concentration, concentration)), 1e-4);
}

}  // namespace hastings::tests
