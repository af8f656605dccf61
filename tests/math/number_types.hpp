// Lists the number types for typed tests: scalars and SIMD lanes, in both precisions.
#pragma once

#include <gtest/gtest.h>

#include <hastings/model.hpp>

namespace hastings::tests {

using NumberTypes = ::testing::Types<math::Scalar<float>, math::Scalar<double>, math::Lanes<float>,
                                     math::Lanes<double>>;

template <class Real>
double get_last_lane(const Real& x) {
  typename Real::Value values[Real::lanes];
  math::store(values, x);
  return values[Real::lanes - 1];
}

}  // namespace hastings::tests
