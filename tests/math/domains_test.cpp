// Checks the transform of `between` on ordinary, wide and infinite intervals.
#include <cmath>
#include <limits>
#include <utility>

#include "tests/math/number_types.hpp"

namespace hastings::tests {

template <class Real>
class IntervalTransform : public ::testing::Test {
 protected:
  /// Returns the constrained value and the log Jacobian.
  static std::pair<double, double> constrain_coordinate(double lower, double upper, double y) {
    Real log_jacobian = 0;
    const Real x = math::constrain(between(Real(lower), upper), Real(y), log_jacobian);
    return {get_last_lane(x), get_last_lane(log_jacobian)};
  }

  static constexpr double epsilon = std::numeric_limits<typename Real::Value>::epsilon();
};
TYPED_TEST_SUITE(IntervalTransform, NumberTypes, ::testing::internal::DefaultNameGenerator);

TYPED_TEST(IntervalTransform, ResolvesValuesNearZeroInAWideSymmetricInterval) {
  for (const auto& [lower, upper] :
       {std::pair{-1e6, 1e6}, {-1e16, 1e16}, {-1e30, 1e30}, {-infinity, infinity}}) {
    for (const double expected : {-2.5, 0.0, 1e-3, 1.0, 1e5}) {
      const double y = math::unconstrain_from_interval(lower, upper, expected);
      EXPECT_NEAR(this->constrain_coordinate(lower, upper, y).first, expected,
                  64 * this->epsilon * std::abs(expected))
          << "between(" << lower << ", " << upper << ")";
    }
  }
}

TYPED_TEST(IntervalTransform, MatchesItsInverseAndItsDerivative) {
  for (const auto& [lower, upper] : {std::pair{0.0, 1.0},
                                     {-3.0, 5.0},
                                     {-2e3, 7e3},
                                     {-1e16, 3e16},
                                     {2.0, infinity},
                                     {-infinity, 2.0}}) {
    for (const double y : {-3.0, -0.375, -0.3125, 0.0, 0.3125, 0.375, 3.0}) {
      SCOPED_TRACE(::testing::Message() << "between(" << lower << ", " << upper << ") at " << y);
      const auto [x, log_jacobian] = this->constrain_coordinate(lower, upper, y);
      EXPECT_NEAR(math::unconstrain_from_interval(lower, upper, x), y, 256 * this->epsilon);
      // dy/dx = 1 / (x - lower) + 1 / (upper - x), also if one bound is infinite.
      EXPECT_NEAR(log_jacobian, -std::log(1 / (x - lower) + 1 / (upper - x)), 256 * this->epsilon);
    }
  }
}

// Checkpoints store unconstrained coordinates, so this mapping is part of their format.
TYPED_TEST(IntervalTransform, MapsZeroToTheMidpoint) {
  EXPECT_EQ(this->constrain_coordinate(-3, 5, 0).first, 1);
  EXPECT_EQ(this->constrain_coordinate(-0x1p30, 0x3p30, 0).first, 0x1p30);
  EXPECT_EQ(this->constrain_coordinate(-0x1p50, 0x3p50, 0).first, 0x1p50);
}

TEST(IntervalInverse, IsNotFiniteOutsideTheInterval) {
  EXPECT_FALSE(std::isfinite(math::unconstrain_from_interval(0, infinity, -1)));
  EXPECT_FALSE(std::isfinite(math::unconstrain_from_interval(-infinity, 0, 0)));
  EXPECT_FALSE(std::isfinite(math::unconstrain_from_interval(-1e16, 1e16, 2e16)));
}

}  // namespace hastings::tests
