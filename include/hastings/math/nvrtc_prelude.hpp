// Declares the parts of <cmath> that models commonly use, because NVRTC has no standard library.
#pragma once

#include <hastings/math/scalar.hpp>

#define M_PI 3.14159265358979323846
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_SQRT2 1.41421356237309504880
#define INFINITY ::hastings::infinity
#define NAN ::hastings::not_a_number

// CUDA declares these for float and double. <cmath> also accepts integers, and mixed types.
#define HASTINGS_UNARY_OVERLOAD(name)    \
  template <hastings::math::Integral I>  \
  HASTINGS_INLINE auto name(I i) {       \
    return name(static_cast<double>(i)); \
  }                                      \
  namespace std {                        \
  using ::name;                          \
  }
#define HASTINGS_BINARY_OVERLOAD(name)                            \
  template <hastings::math::Builtin A, hastings::math::Builtin B> \
  HASTINGS_INLINE double name(A a, B b) {                         \
    return name(static_cast<double>(a), static_cast<double>(b));  \
  }                                                               \
  namespace std {                                                 \
  using ::name;                                                   \
  }
HASTINGS_UNARY_OVERLOAD(exp)
HASTINGS_UNARY_OVERLOAD(exp2)
HASTINGS_UNARY_OVERLOAD(expm1)
HASTINGS_UNARY_OVERLOAD(log)
HASTINGS_UNARY_OVERLOAD(log2)
HASTINGS_UNARY_OVERLOAD(log10)
HASTINGS_UNARY_OVERLOAD(log1p)
HASTINGS_UNARY_OVERLOAD(sqrt)
HASTINGS_UNARY_OVERLOAD(cbrt)
HASTINGS_UNARY_OVERLOAD(fabs)
HASTINGS_UNARY_OVERLOAD(floor)
HASTINGS_UNARY_OVERLOAD(ceil)
HASTINGS_UNARY_OVERLOAD(trunc)
HASTINGS_UNARY_OVERLOAD(round)
HASTINGS_UNARY_OVERLOAD(erf)
HASTINGS_UNARY_OVERLOAD(erfc)
HASTINGS_UNARY_OVERLOAD(lgamma)
HASTINGS_UNARY_OVERLOAD(tgamma)
HASTINGS_UNARY_OVERLOAD(isnan)
HASTINGS_UNARY_OVERLOAD(isinf)
HASTINGS_UNARY_OVERLOAD(isfinite)
HASTINGS_UNARY_OVERLOAD(sin)
HASTINGS_UNARY_OVERLOAD(cos)
HASTINGS_UNARY_OVERLOAD(tan)
HASTINGS_UNARY_OVERLOAD(asin)
HASTINGS_UNARY_OVERLOAD(acos)
HASTINGS_UNARY_OVERLOAD(atan)
HASTINGS_UNARY_OVERLOAD(sinh)
HASTINGS_UNARY_OVERLOAD(cosh)
HASTINGS_UNARY_OVERLOAD(tanh)
HASTINGS_UNARY_OVERLOAD(asinh)
HASTINGS_UNARY_OVERLOAD(acosh)
HASTINGS_UNARY_OVERLOAD(atanh)
HASTINGS_BINARY_OVERLOAD(pow)
HASTINGS_BINARY_OVERLOAD(hypot)
HASTINGS_BINARY_OVERLOAD(fmin)
HASTINGS_BINARY_OVERLOAD(fmax)
HASTINGS_BINARY_OVERLOAD(fmod)
HASTINGS_BINARY_OVERLOAD(copysign)
HASTINGS_BINARY_OVERLOAD(atan2)
#undef HASTINGS_BINARY_OVERLOAD
#undef HASTINGS_UNARY_OVERLOAD

namespace std {
using ::abs;
using ::max;
using ::min;
using ::size_t;

template <class T>
HASTINGS_INLINE constexpr T clamp(T value, T lower, T upper) {
  if (value < lower) return lower;
  return upper < value ? upper : value;
}
}  // namespace std
