#include <array>
#include <vector>

#include "tests/math/number_types.hpp"

namespace hastings::tests {

template <class Real>
class Distributions : public ::testing::Test {};
TYPED_TEST_SUITE(Distributions, NumberTypes, ::testing::internal::DefaultNameGenerator);

// The expected values are from scipy.stats.
TYPED_TEST(Distributions, MatchScipyValues) {
  using Real = TypeParam;
  const auto expect_near = [](const Real& actual, double expected, int line) {
    const double tolerance =
        64 * std::numeric_limits<typename Real::Value>::epsilon() * (1 + std::abs(expected));
    EXPECT_NEAR(get_last_lane(actual), expected, tolerance) << "line " << line;
  };
  const std::array<Real, 3> theta{0.125, 0.25, 0.625};
  const std::array<Real, 3> alpha{0.5, 2, 3};
  expect_near(normal_lpdf(Real(1.25), Real(-0.5), Real(2.5)), -2.0802292650788274, __LINE__);
  expect_near(normal_lpdf(Real(1.25), 0, 5), -2.5596264456387727, __LINE__);
  expect_near(lognormal_lpdf(Real(2.5), Real(0.25), Real(0.75)), -1.9421634942994, __LINE__);
  expect_near(student_t_lpdf(Real(-3), Real(4.5), Real(1), Real(2)), -3.416176978330233, __LINE__);
  expect_near(student_t_lpdf(Real(2), 3, 8, 10), -3.530131313231562, __LINE__);
  expect_near(cauchy_lpdf(Real(7), Real(1), Real(2.5)), -3.9720435077784275, __LINE__);
  expect_near(double_exponential_lpdf(Real(-1), Real(2), 3), -2.791759469228055, __LINE__);
  expect_near(uniform_lpdf(Real(1), -2, Real(3)), -1.6094379124341003, __LINE__);
  expect_near(exponential_lpdf(Real(1.5), Real(0.25)), -1.7612943611198906, __LINE__);
  expect_near(gamma_lpdf(Real(2.5), Real(3.5), Real(0.5)), -2.5862619046214954, __LINE__);
  expect_near(gamma_lpdf(Real(2.5), 3.5, 0.5), -2.5862619046214954, __LINE__);
  expect_near(gamma_lpdf(Real(0), 1, 2), 0.6931471805599453, __LINE__);
  expect_near(inv_gamma_lpdf(Real(0.75), Real(3), 2), -0.12964401573965245, __LINE__);
  expect_near(beta_lpdf(Real(0.25), Real(0.5), Real(4)), -0.08028687810571013, __LINE__);
  expect_near(dirichlet_lpdf(theta, alpha), 1.4057209953626273, __LINE__);
  expect_near(dirichlet_lpdf(theta, 2), 0.851752210736584, __LINE__);
  expect_near(poisson_lpmf(7, Real(3.5)), -3.2558205815978383, __LINE__);
  expect_near(poisson_lpmf(Real(0), Real(0)), 0.0, __LINE__);
  expect_near(poisson_log_lpmf(Real(4), Real(1.5)), -1.6597429006860103, __LINE__);
  expect_near(binomial_lpmf(3, 10, Real(0.25)), -1.3851658477400912, __LINE__);
  expect_near(binomial_lpmf(Real(10), Real(10), Real(1)), 0.0, __LINE__);
  expect_near(binomial_logit_lpmf(3, 10, Real(-0.5)), -1.4532780990190202, __LINE__);
  expect_near(bernoulli_lpmf(0, Real(0.25)), -0.2876820724517809, __LINE__);
  expect_near(bernoulli_logit_lpmf(1, Real(-0.75)), -1.1368710061148999, __LINE__);
  expect_near(bernoulli_logit_lpmf(Real(0), Real(800)), -800.0, __LINE__);
  expect_near(neg_binomial_2_lpmf(5, Real(3.5), Real(2)), -2.491367972844191, __LINE__);
  expect_near(neg_binomial_lpmf(Real(5), Real(2.5), Real(0.5)), -2.3116666387073272, __LINE__);
}

TYPED_TEST(Distributions, LogisticRegressionEqualsTheSumOverRows) {
  using Real = TypeParam;
  struct DesignMatrix {
    [[nodiscard]] int rows() const { return row_count; }
    // The first 150 rows have log odds near zero, where the product grows fastest. Later rows have
    // extreme log odds of both signs.
    static std::array<double, 3> row(int i) {
      return {0.01 * (i % 7), i < 150 ? 0 : 900.0 * (i % 3 - 1), 0.1};
    }
    int row_count;
  };
  const std::array<Real, 3> beta{0.5, -2, 1};
  for (const int row_count : {0, 1, 150, 200}) {
    std::vector<int> y(row_count);
    double expected = 0;
    for (int i = 0; i < row_count; ++i) {
      y[i] = i % 2;
      expected += bernoulli_logit_lpmf(
          y[i], -0.125 + dot(DesignMatrix::row(i), std::array{0.5, -2.0, 1.0}));
    }
    const auto evaluate_glm = [&](const Real& alpha) {
      return get_last_lane(bernoulli_logit_glm_lpmf(y, DesignMatrix{row_count}, alpha, beta));
    };
    EXPECT_NEAR(evaluate_glm(-0.125), expected,
                64 * std::numeric_limits<typename Real::Value>::epsilon() * -expected);
    if (row_count == 0) continue;
    EXPECT_TRUE(std::isnan(evaluate_glm(not_a_number)));
    y.back() = 2;
    EXPECT_EQ(evaluate_glm(0), -infinity);
  }
}

TYPED_TEST(Distributions, HaveTheirLimitsAtInfiniteArguments) {
  using Real = TypeParam;
  const Real minus_infinity = -infinity;
  for (const Real& actual : std::initializer_list<Real>{
           log_Phi(minus_infinity), normal_lccdf(infinity, Real(0), 1), log1m_exp(Real(0)),
           log_diff_exp(Real(2), 2), log_diff_exp(minus_infinity, -infinity),
           poisson_log_lpmf(1, minus_infinity), cauchy_lpdf(minus_infinity, 0, 1),
           student_t_lpdf(minus_infinity, 3, 0, 1)}) {
    EXPECT_EQ(get_last_lane(actual), -infinity);
  }
  for (const Real& actual : std::initializer_list<Real>{
           log_Phi(-minus_infinity), normal_lccdf(-infinity, Real(0), 1), log1m_exp(minus_infinity),
           log_diff_exp(0, minus_infinity), poisson_log_lpmf(0, minus_infinity)}) {
    EXPECT_NEAR(get_last_lane(actual), 0, 1e-14);
  }
}

TYPED_TEST(Distributions, ReturnMinusInfinityOutsideTheSupport) {
  using Real = TypeParam;
  for (const Real& actual : std::initializer_list<Real>{
           lognormal_lpdf(Real(-1), 0, 1), uniform_lpdf(Real(4), -2, 3),
           exponential_lpdf(Real(-1), 1), gamma_lpdf(Real(-1), 2, 1), beta_lpdf(Real(1.5), 2, 2),
           poisson_lpmf(-1, Real(2)), binomial_lpmf(11, 10, Real(0.5)),
           bernoulli_logit_lpmf(2, Real(0)), log_sum_exp(Real(-infinity), -infinity)}) {
    EXPECT_EQ(get_last_lane(actual), -infinity);
  }
}

TYPED_TEST(Distributions, ReturnNanForInvalidParameters) {
  using Real = TypeParam;
  for (const Real& actual : std::initializer_list<Real>{
           normal_lpdf(0, 0, Real(-1)), gamma_lpdf(1, Real(-0.5), 1), beta_lpdf(0.5, Real(-0.5), 1),
           poisson_lpmf(0, Real(-1)), binomial_lpmf(0, 3, Real(-0.5)),
           neg_binomial_2_lpmf(0, Real(-0.5), 1), neg_binomial_lpmf(0, Real(1), -2),
           bernoulli_lpmf(0, Real(-1e-20)), bernoulli_lpmf(0, Real(1.5)),
           bernoulli_lpmf(1, Real(-0.5)), bernoulli_lpmf(1, Real(1.5)), gamma_lpdf(1, Real(0), 1),
           normal_lcdf(1, 0, Real(-1)), normal_lccdf(1, 0, Real(0)), log_Phi(Real(not_a_number)),
           log1m_exp(Real(1e-20)), log1m_exp(Real(1000)), log_diff_exp(Real(1), 2),
           log_diff_exp(Real(-infinity), 2)}) {
    EXPECT_TRUE(std::isnan(get_last_lane(actual)));
  }
}

}  // namespace hastings::tests
