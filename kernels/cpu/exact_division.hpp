// Checks that an integer division has no remainder. Where a model uses an integer quotient as a
// real number, its inspection entry is compiled with `a / ExactDivision() / b` in place of `a / b`.
#pragma once

#include <hastings/math/checks.hpp>

namespace hastings::kernels {

struct ExactDivision {};

template <class A>
struct Dividend {
  template <class B>
  HASTINGS_INLINE auto operator/(B divisor) const {
    if constexpr (math::Integral<A> && math::Integral<B>) {
      if (value % divisor != 0) math::report_fault(math::Fault::inexact_division, value, divisor);
    }
    return value / divisor;
  }

  A value;
};

template <class A>
HASTINGS_INLINE Dividend<A> operator/(A dividend, ExactDivision /*marker*/) {
  return {dividend};
}

}  // namespace hastings::kernels
