// Compares the SIMD maths functions with libm, on ordinary and on extreme arguments.
#include <random>

#include "tests/math/number_types.hpp"

namespace hastings::tests {

template <class Real>
class LaneMaths : public ::testing::Test {
 protected:
  using T = typename Real::Value;
  using Limits = std::numeric_limits<T>;

  /// Expects `simd_function` to match `reference_function` within `max_ulps`, plus an absolute
  /// error of `absolute_epsilons` for functions that cross zero.
  static void expect_match(const char* name, Real (*simd_function)(const Real&),
                           double (*reference_function)(double), double max_ulps,
                           double absolute_epsilons) {
    std::vector<T> arguments{0,
                             1,
                             -1,
                             0.5,
                             -2.5,
                             2,
                             Limits::infinity(),
                             -Limits::infinity(),
                             Limits::quiet_NaN(),
                             Limits::max(),
                             Limits::lowest(),
                             Limits::min(),
                             Limits::denorm_min(),
                             T(1e-20),
                             T(-1e20),
                             T(88.5),
                             T(709.5),
                             T(-800)};
    std::mt19937 generator(1);
    // Each tile has one magnitude and sign, so that the SIMD paths run as well as the libm
    // fallbacks.
    for (int tile = 0; tile < 120; ++tile) {
      const double magnitude =
          std::pow(10, std::floor(tile / 2.0) * 0.125 - 3) * (tile % 2 == 0 ? 1 : -1);
      for (int lane = 0; lane < Real::lanes; ++lane)
        arguments.push_back(T(magnitude * (1 + generator() * 0x1p-33)));
    }
    std::reverse(arguments.begin(), arguments.end());
    arguments.resize((arguments.size() / Real::lanes + 1) * Real::lanes, 1);
    std::vector<T> actual(arguments.size());
    for (std::size_t i = 0; i < arguments.size(); i += Real::lanes)
      simd_function(Real::load(&arguments[i])).store(&actual[i]);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const auto expected = static_cast<T>(reference_function(arguments[i]));
      const double tolerance =
          Limits::epsilon() * (max_ulps * std::abs(expected) + absolute_epsilons) +
          4 * Limits::min();
      ASSERT_TRUE(std::isfinite(expected)
                      ? std::abs(actual[i] - expected) <= tolerance
                      : actual[i] == expected || (std::isnan(actual[i]) && std::isnan(expected)))
          << name << "(" << arguments[i] << ") is " << actual[i] << ", expected " << expected;
    }
  }
};
using LaneTypes = ::testing::Types<math::Lanes<float>, math::Lanes<double>>;
TYPED_TEST_SUITE(LaneMaths, LaneTypes, ::testing::internal::DefaultNameGenerator);

#define HASTINGS_EXPECT_MATCH(expression, max_ulps, absolute_epsilons) \
  this->expect_match(                                                  \
      #expression, [](const TypeParam& x) { return expression; },      \
      [](double x) { return expression; }, max_ulps, absolute_epsilons)

TYPED_TEST(LaneMaths, ExpAndLogAreWithinFourUlp) {
  HASTINGS_EXPECT_MATCH(exp(x), 4, 0);
  HASTINGS_EXPECT_MATCH(log(x), 4, 0);
  HASTINGS_EXPECT_MATCH(log1p(x), 4, 0);
  HASTINGS_EXPECT_MATCH(log1p_exp(x), 4, 0);
}

TYPED_TEST(LaneMaths, OtherFunctionsMatchLibm) {
  HASTINGS_EXPECT_MATCH(log2(x), 8, 0);
  HASTINGS_EXPECT_MATCH(log10(x), 8, 0);
  HASTINGS_EXPECT_MATCH(sqrt(x), 1, 0);
  HASTINGS_EXPECT_MATCH(floor(x), 0, 0);
  HASTINGS_EXPECT_MATCH(ceil(x), 0, 0);
  HASTINGS_EXPECT_MATCH(trunc(x), 0, 0);
  HASTINGS_EXPECT_MATCH(round(x), 0, 0);
  HASTINGS_EXPECT_MATCH(cbrt(x), 8, 0);
  HASTINGS_EXPECT_MATCH(exp2(x), 8, 0);
  HASTINGS_EXPECT_MATCH(expm1(x), 8, 0);
  HASTINGS_EXPECT_MATCH(sin(x), 8, 4);
  HASTINGS_EXPECT_MATCH(cos(x), 8, 4);
  HASTINGS_EXPECT_MATCH(tan(x), 64, 4);
  HASTINGS_EXPECT_MATCH(asin(x), 8, 0);
  HASTINGS_EXPECT_MATCH(acos(x), 8, 0);
  HASTINGS_EXPECT_MATCH(atan(x), 8, 0);
  HASTINGS_EXPECT_MATCH(sinh(x), 8, 0);
  HASTINGS_EXPECT_MATCH(cosh(x), 8, 0);
  HASTINGS_EXPECT_MATCH(tanh(x), 8, 0);
  HASTINGS_EXPECT_MATCH(asinh(x), 16, 0);
  HASTINGS_EXPECT_MATCH(acosh(x), 16, 0);
  HASTINGS_EXPECT_MATCH(atanh(x), 16, 0);
  HASTINGS_EXPECT_MATCH(erf(x), 64, 0);
  HASTINGS_EXPECT_MATCH(erfc(x), 8, 0);
  HASTINGS_EXPECT_MATCH(lgamma(x), 16, 64);
  HASTINGS_EXPECT_MATCH(tgamma(x), 64, 0);
  HASTINGS_EXPECT_MATCH(pow(x, 0), 0, 0);
  HASTINGS_EXPECT_MATCH(pow(x, 3), 4, 0);
  HASTINGS_EXPECT_MATCH(pow(x, -1.5), 32, 0);
  HASTINGS_EXPECT_MATCH(pow(1.001953125, x), 256, 0);
  HASTINGS_EXPECT_MATCH(min(x, 0.5), 0, 0);
  HASTINGS_EXPECT_MATCH(max(0.5, x), 0, 0);
  HASTINGS_EXPECT_MATCH(fmin(x, 0.5), 0, 0);
  HASTINGS_EXPECT_MATCH(fmod(x, 0.75), 0, 0);
  HASTINGS_EXPECT_MATCH(atan2(x, -2.0), 4, 0);
  HASTINGS_EXPECT_MATCH(hypot(x, 2.0), 4, 0);
  HASTINGS_EXPECT_MATCH(select(x != 1 && !(x < 0), 1, 0), 0, 0);
}

// Device code uses these functions on literals.
TEST(FoldableSeries, MatchLibm) {
  constexpr double epsilon = std::numeric_limits<double>::epsilon();
  constexpr double min_value = std::numeric_limits<double>::min();
  for (int i = -2000; i < 1900; ++i) {
    const double x = 0.3731 * i;
    const double power = std::exp(x);
    ASSERT_NEAR(math::exp_by_series(x), power, 4 * epsilon * (power + min_value)) << x;
    if (power > 0) {
      ASSERT_NEAR(math::log_by_series(power), std::log(power), 4 * epsilon * std::abs(x)) << x;
    }
    const double z = x / 25;
    ASSERT_NEAR(math::erfc_by_series(z), std::erfc(z),
                (8 + z * z) * epsilon * std::erfc(z) + min_value)
        << z;
  }
  EXPECT_EQ(math::exp_by_series(-infinity), 0);
  EXPECT_EQ(math::exp_by_series(1000), infinity);
  EXPECT_EQ(math::erfc_by_series(-infinity), 2);
  EXPECT_TRUE(std::isnan(math::erfc_by_series(not_a_number)));
}

TEST(Numbers, KeepTheirPrecisionAndNeverTruncate) {
  using Real = math::Scalar<float>;
  static_assert(std::is_same_v<decltype(0.5 * Real(1) + 2), Real>);
  static_assert(
      std::is_same_v<decltype(math::DataScalar<float>(1) * 0.5), math::DataScalar<float>>);
  static_assert(!std::is_convertible_v<Real, int> && !std::is_convertible_v<Real, double>);
  EXPECT_EQ(abs(Real(-0.5)).value, 0.5F);
  EXPECT_EQ(int(math::DataElement<float>(16777216.0F, 16777217)), 16777217);
}

TEST(Numerics, Rk4HasFourthOrderError) {
  const auto compute_error = [](int step_count) {
    double state[2] = {0, 1};
    for (int i = 0; i < step_count; ++i) {
      rk4_step(state, 1.0 * i / step_count, 1.0 / step_count,
               [](double t, const auto& z, auto& rate) {
                 rate[0] = z[1];
                 rate[1] = t - z[0];
               });
    }
    double oscillator[2] = {1, 0};
    for (int i = 0; i < step_count; ++i) {
      rk4_step(oscillator, 0, 1.0 / step_count, [](double, const auto& z, auto& rate) {
        rate[0] = z[1];
        rate[1] = -z[0];
      });
    }
    EXPECT_NEAR(state[0], 1, 1e-12);
    return std::abs(oscillator[0] - std::cos(1));
  };
  EXPECT_NEAR(compute_error(10) / compute_error(20), 16, 1.5);
}

TEST(Numerics, CholeskyReturnsTheLowerFactor) {
  double matrix[2][2] = {{4, 0}, {2, 10}};
  cholesky(matrix);
  EXPECT_DOUBLE_EQ(matrix[1][0], 1);
  EXPECT_DOUBLE_EQ(matrix[1][1], 3);
}

}  // namespace hastings::tests
