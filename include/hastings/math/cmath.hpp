// Overloads the <cmath> functions for every number type.
#pragma once

#include <hastings/math/gamma.hpp>

#ifndef __CUDACC_RTC__
#include <cmath>
#endif

#ifdef HASTINGS_NO_LANES
#define HASTINGS_ON_LANES(...)
#else
#define HASTINGS_ON_LANES(...) __VA_ARGS__
#include <hastings/math/lane_erfc.hpp>
#endif

namespace hastings {
namespace math {

#ifdef __CUDACC_RTC__
#define HASTINGS_LIBM(name) ::name
#else
#define HASTINGS_LIBM(name) ::std::name
#endif

#ifndef HASTINGS_NO_LANES
/// Returns `Simd()(vectors...)` if every lane is strictly between `lower` and `upper`, and
/// otherwise applies `Libm` to each lane. xsimd's functions are wrong, or do not terminate, for
/// some of the extreme arguments that a sampler proposes. The function is out of line to shorten
/// compilation. GCC hoists a call out of a loop only if the function is `const` and its arguments
/// and result are built-in vectors, not xsimd's structs.
template <class Simd, class Libm, class T, class... Vectors>
__attribute__((noinline, const)) auto call_on_builtin_vectors(double lower, double upper,
                                                              Vectors... vectors) {
  using Batch = RegisterOf<T>;
  const auto is_in_range = [&](const Batch& v) {
    return xsimd::all((v > Batch(T(lower))) & (v < Batch(T(upper))));
  };
  if ((is_in_range(vectors) && ...)) return Simd()(Batch(vectors)...).data;
  T results[Batch::size];
  for (std::size_t lane = 0; lane < Batch::size; ++lane) {
    results[lane] = Libm()(Batch(vectors).get(lane)...);
  }
  return Batch::load_unaligned(results).data;
}

template <class Simd, class Libm, class Batch, class... Others>
HASTINGS_INLINE Batch call_with_libm_fallback(double lower, double upper, Batch x,
                                              Others... others) {
  return call_on_builtin_vectors<Simd, Libm, typename Batch::value_type>(lower, upper, x.data,
                                                                         others.data...);
}

/// Replaces xsimd 8's lgamma, which is wrong near 1.5 for floats.
struct LaneLgamma {
  template <class T>
  HASTINGS_INLINE RegisterOf<T> operator()(const RegisterOf<T>& x) const {
    using OneRegisterPack = typename PackOf<T, 1>::Type;
    return stirling_lgamma(OneRegisterPack(x),
                           [](const OneRegisterPack& y) { return log_normalized_float(y); })
        .registers[0];
  }
};
#endif

}  // namespace math

#define HASTINGS_WITH_FALLBACK(name, lower, upper)                                     \
  [](auto... batches) {                                                                \
    const auto simd = [](auto... v) { return xsimd::name(v...); };                     \
    const auto libm = [](auto... v) { return std::name(v...); };                       \
    return math::call_with_libm_fallback<decltype(simd), decltype(libm)>(lower, upper, \
                                                                         batches...);  \
  }

#define HASTINGS_UNARY_OF_COST(name, cost, simd_expression)    \
  using HASTINGS_LIBM(name);                                   \
  template <math::Number A>                                    \
  [[nodiscard]] HASTINGS_INLINE auto name(A x) {               \
    HASTINGS_COUNT_OPERATIONS(A, cost)                         \
    if constexpr (math::NonSimd<A>) {                          \
      return typename A::Result(HASTINGS_LIBM(name)(x.value)); \
    }                                                          \
    HASTINGS_ON_LANES(else { return simd_expression; })        \
  }
#define HASTINGS_UNARY(name, simd_expression) \
  HASTINGS_UNARY_OF_COST(name, math::elementary_function_cost, simd_expression)
#define HASTINGS_DIRECT_UNARY(name) \
  HASTINGS_UNARY_OF_COST(name, 1, x.map([](auto v) { return xsimd::name(v); }))
#define HASTINGS_UNARY_WITH_FALLBACK(name, lower, upper) \
  HASTINGS_UNARY(name, x.map(HASTINGS_WITH_FALLBACK(name, lower, upper)))

HASTINGS_UNARY(exp, math::lane_exp(x))
HASTINGS_UNARY(log, math::lane_log(x))
HASTINGS_UNARY(log1p, math::lane_log1p(x))
HASTINGS_UNARY(log2, math::lane_log(x) * (1 / math::ln2))
HASTINGS_UNARY(log10, math::lane_log(x) * 0.434294481903251827651)
HASTINGS_DIRECT_UNARY(abs)
HASTINGS_DIRECT_UNARY(fabs)
HASTINGS_UNARY(sqrt, x.map([](auto v) { return math::simd_sqrt<typename A::Value>(v); }))
HASTINGS_UNARY_WITH_FALLBACK(floor, -1e6, 1e6)
HASTINGS_UNARY_WITH_FALLBACK(ceil, -1e6, 1e6)
HASTINGS_UNARY_WITH_FALLBACK(trunc, -1e6, 1e6)
HASTINGS_UNARY_WITH_FALLBACK(round, -1e6, 1e6)
HASTINGS_UNARY_WITH_FALLBACK(cbrt, 1e-30, 1e30)
HASTINGS_UNARY_WITH_FALLBACK(exp2, -100, 100)
HASTINGS_UNARY_WITH_FALLBACK(expm1, -80, 80)
HASTINGS_UNARY_WITH_FALLBACK(sin, -1e4, 1e4)
HASTINGS_UNARY_WITH_FALLBACK(cos, -1e4, 1e4)
HASTINGS_UNARY_WITH_FALLBACK(tan, -1e4, 1e4)
HASTINGS_UNARY_WITH_FALLBACK(asin, -1, 1)
HASTINGS_UNARY_WITH_FALLBACK(acos, -1, 1)
HASTINGS_UNARY_WITH_FALLBACK(atan, -1e30, 1e30)
HASTINGS_UNARY_WITH_FALLBACK(sinh, -80, 80)
HASTINGS_UNARY_WITH_FALLBACK(cosh, -80, 80)
HASTINGS_UNARY_WITH_FALLBACK(tanh, -1e30, 1e30)
HASTINGS_UNARY_WITH_FALLBACK(asinh, -1e15, 1e15)
HASTINGS_UNARY_WITH_FALLBACK(acosh, 1, 1e15)
HASTINGS_UNARY_WITH_FALLBACK(atanh, -1, 1)
HASTINGS_UNARY_WITH_FALLBACK(erf, -1e15, 1e15)
HASTINGS_UNARY(erfc, math::lane_erfc(x))
HASTINGS_UNARY_WITH_FALLBACK(tgamma, 1e-30, 30)

using HASTINGS_LIBM(lgamma);
template <math::Number A>
[[nodiscard]] HASTINGS_INLINE auto lgamma(A x) {
  HASTINGS_COUNT_OPERATIONS(A, 2 * math::elementary_function_cost)
  if constexpr (math::NonSimd<A>) {
    return typename A::Result(math::pure_lgamma(x.value));
  }
  HASTINGS_ON_LANES(else {
    const auto libm = [](auto value) { return math::pure_lgamma(value); };
    return x.map([](auto v) {
      return math::call_with_libm_fallback<math::LaneLgamma, decltype(libm)>(1e-30, 1e30, v);
    });
  })
}

#define HASTINGS_BINARY(name, simd_expression)                                             \
  using HASTINGS_LIBM(name);                                                               \
  template <math::Operand A, math::Operand B, class R = math::Common<A, B>>                \
    requires math::Number<R>                                                               \
  [[nodiscard]] HASTINGS_INLINE R name(A a, B b) {                                         \
    HASTINGS_COUNT_OPERATIONS(R, math::elementary_function_cost)                           \
    if constexpr (math::NonSimd<R>) {                                                      \
      using T = typename R::Value;                                                         \
      return R(HASTINGS_LIBM(name)(math::get_raw_value<T>(a), math::get_raw_value<T>(b))); \
    }                                                                                      \
    HASTINGS_ON_LANES(else {                                                               \
      const R x = a;                                                                       \
      const R y = b;                                                                       \
      return simd_expression;                                                              \
    })                                                                                     \
  }

HASTINGS_BINARY(fmin, select(y < x || x != x, y, x))  // NOLINT(misc-redundant-expression)
HASTINGS_BINARY(fmax, select(y > x || x != x, y, x))  // NOLINT(misc-redundant-expression)
HASTINGS_BINARY(copysign, abs(x) ^ (y & -0.0))
HASTINGS_BINARY(hypot, x.map(HASTINGS_WITH_FALLBACK(hypot, -1e15, 1e15), y))
// xsimd's atan2 fails on the axes and its fmod is inexact, so an empty range always selects libm.
HASTINGS_BINARY(atan2, x.map(HASTINGS_WITH_FALLBACK(atan2, 0, 0), y))
HASTINGS_BINARY(fmod, x.map(HASTINGS_WITH_FALLBACK(fmod, 0, 0), y))

using HASTINGS_LIBM(pow);
template <math::Operand A, math::Operand B, class R = math::Common<A, B>>
  requires math::Number<R>
HASTINGS_INLINE R pow(A base, B exponent) {
  using T = typename R::Value;
  if constexpr (math::Uniform<B>) {
    const T power = math::get_raw_value<T>(exponent);
    if (power == 2) return R(base) * base;
    if (power == 3) return R(base) * base * base;
  }
  HASTINGS_COUNT_OPERATIONS(R, 2 * math::elementary_function_cost)
  if constexpr (math::NonSimd<R>) {
    return R(HASTINGS_LIBM(pow)(math::get_raw_value<T>(base), math::get_raw_value<T>(exponent)));
  }
  HASTINGS_ON_LANES(else {
    const R x = base;
    const R y = exponent;
    if (any(!(x >= std::numeric_limits<T>::min() && x + abs(y) < infinity))) {
      return x.map(HASTINGS_WITH_FALLBACK(pow, 0, 0), y);
    }
    return exp(y * math::log_normalized_float(x));
  })
}

template <class T, math::Checks checks>
HASTINGS_INLINE math::DataScalar<T, checks> log(const math::DataElement<T, checks>& x) {
  return math::DataScalar<T, checks>(x.log != nullptr ? *x.log : HASTINGS_LIBM(log)(x.value));
}

using HASTINGS_LIBM(isnan);
using HASTINGS_LIBM(isinf);
using HASTINGS_LIBM(isfinite);
template <math::Number A>
HASTINGS_INLINE auto isnan(A x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}
template <math::Number A>
HASTINGS_INLINE auto isinf(A x) {
  return abs(x) == infinity;
}
template <math::Number A>
HASTINGS_INLINE auto isfinite(A x) {
  return abs(x) < infinity;
}

#undef HASTINGS_BINARY
#undef HASTINGS_UNARY_WITH_FALLBACK
#undef HASTINGS_DIRECT_UNARY
#undef HASTINGS_UNARY
#undef HASTINGS_UNARY_OF_COST
#undef HASTINGS_WITH_FALLBACK
#undef HASTINGS_LIBM

}  // namespace hastings
