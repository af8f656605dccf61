// Defines the non-SIMD number types and the promotion rules for all number types.
//
// The types wrap float or double so that `0.5 * x` stays in the run's precision, `abs(x)` never
// resolves to the integer overload, and `int s = 0; s += x` does not compile. Operands are passed
// by value, because device code cannot bind a reference to a model's constexpr variables.
#pragma once

#include <hastings/math/checks.hpp>

namespace hastings {

/// A common base class, through which argument-dependent lookup finds Hastings' maths functions.
struct NumberBase {};

#ifdef __CUDACC_RTC__
inline constexpr double infinity = __builtin_bit_cast(double, 0x7ff0000000000000ULL);
inline constexpr double not_a_number = __builtin_bit_cast(double, 0x7ff8000000000000ULL);
#else
inline constexpr double infinity = __builtin_huge_val();
inline constexpr double not_a_number = __builtin_nan("");
#endif
inline constexpr double pi = 3.14159265358979323846;

namespace math {

inline constexpr double ln2 = 0.693147180559945309417;

/// Orders the operand types for promotion: an expression has the type of its operand of highest
/// rank.
enum Rank { literal_rank, data_rank, scalar_rank, lanes_rank };

template <class A>
struct Traits {};
template <Builtin A>
struct Traits<A> {
  static constexpr Rank rank = literal_rank;
  using Value = double;
  using Result = double;
};
template <class A>
  requires requires { A::rank; }
struct Traits<A> {
  static constexpr Rank rank = A::rank;
  using Value = typename A::Value;
  using Result = typename A::Result;
};

/// A built-in arithmetic type or a number type.
template <class A>
concept Operand = requires { Traits<A>::rank; };
/// One of the number types that Hastings defines.
template <class A>
concept Number = Operand<A> && Traits<A>::rank > literal_rank;
/// An operand that is not a SIMD pack.
template <class A>
concept NonSimd = Operand<A> && Traits<A>::rank < lanes_rank;
/// An operand that is equal in every chain: a built-in value or data.
template <class A>
concept Uniform = Operand<A> && Traits<A>::rank < scalar_rank;
template <class A, class B>
concept NonSimdOperands = NonSimd<A> && NonSimd<B> && (Number<A> || Number<B>);

template <class A, class B>
using Common =
    typename Traits<typename Conditional<(Traits<A>::rank >= Traits<B>::rank), A, B>::Type>::Result;
template <class A>
using ValueOf = typename Traits<A>::Value;
template <class A>
inline constexpr bool is_f32 = is_same_v<ValueOf<A>, float>;
/// The smallest positive number that has the full precision of `A`.
template <class A>
inline constexpr double min_normalized = is_f32<A> ? 0x1p-126 : 0x1p-1022;

template <class T, NonSimd A>
HASTINGS_INLINE T get_raw_value(A a) {
  if constexpr (Number<A>) {
    return static_cast<T>(a.value);
  } else {
    return static_cast<T>(a);
  }
}

template <class I, Checks checks>
concept CheckedInteger = checks == Checks::conversions && Integral<I> && !is_same_v<I, bool>;

/// A value that depends only on data. It is equal in every chain, so a model may branch on it or
/// convert it to `double`.
template <class T, Checks enabled_checks = Checks::none>
struct HASTINGS_NUMBER_ATTRIBUTE DataScalar : NumberBase {
  static constexpr Rank rank = data_rank;
  static constexpr Checks checks = enabled_checks;
  using Value = T;
  using Result = DataScalar;
  using Unchecked = DataScalar<T>;

  DataScalar() = default;
  template <Builtin A>
  HASTINGS_INLINE explicit DataScalar(A a) : value(static_cast<T>(a)) {}
  template <Builtin A>
  HASTINGS_INLINE DataScalar& operator=(A a) {
    value = static_cast<T>(a);
    return *this;
  }
  HASTINGS_INLINE operator double() const { return value; }
  template <class I>
    requires CheckedInteger<I, enabled_checks>
  HASTINGS_INLINE operator I() const {
    HASTINGS_ON_HOST(if (value != __builtin_trunc(value)) report_fault(Fault::truncation, value);)
    return static_cast<I>(value);
  }
  /// A cast may truncate. It selects this overload, which is the more constrained.
  template <class I>
    requires CheckedInteger<I, enabled_checks> && (!is_same_v<I, void>)
  HASTINGS_INLINE explicit operator I() const {
    return static_cast<I>(value);
  }

  T value = 0;
};

/// An element of a data array. It converts to `double` or `int` exactly in either precision. `log`
/// and `log_factorial` point to values that the host precomputed, or are null.
template <class T, Checks enabled_checks = Checks::none>
struct DataElement : DataScalar<T, enabled_checks> {
  HASTINGS_INLINE DataElement(T rounded, double unrounded)
      : DataScalar<T, enabled_checks>(rounded), exact(unrounded) {}
  template <Uniform A>
  HASTINGS_INLINE DataElement& operator=(A a) {
    *this = DataElement(get_raw_value<T>(a), static_cast<double>(a));
    return *this;
  }
  HASTINGS_INLINE operator double() const { return exact; }

  double exact;
  const T* log = nullptr;
  const T* log_factorial = nullptr;
  const double* source = nullptr;  ///< The element's address; null unless the type is checked.
};

/// A value of one chain.
template <class T, Checks enabled_checks = Checks::none>
struct HASTINGS_NUMBER_ATTRIBUTE Scalar : NumberBase {
  static constexpr Rank rank = scalar_rank;
  static constexpr Checks checks = enabled_checks;
  static constexpr int lanes = 1;
  using Value = T;
  using Result = Scalar;
  using Unchecked = Scalar<T>;
  template <class U>
  using As = Scalar<U>;

  Scalar() = default;
  Scalar(const Scalar&) = default;
  template <Uniform A>
  HASTINGS_INLINE Scalar(A a) : value(get_raw_value<T>(a)) {}
  Scalar& operator=(const Scalar&) = default;
#ifndef __CUDACC__
  HASTINGS_INLINE Scalar& operator=(const Scalar& other)
    requires(enabled_checks != Checks::none)
  {
    HASTINGS_CHECK_REFERENCE(Scalar, this)
    HASTINGS_CHECK_REFERENCE(Scalar, &other)
    value = other.value;
    return *this;
  }
#endif
  template <Builtin A>
  HASTINGS_INLINE explicit operator A() const {
    return static_cast<A>(value);
  }

  T value = 0;
};

template <class A>
struct RemoveChecks {
  using Type = A;
};
template <Checked A>
struct RemoveChecks<A> {
  using Type = typename A::Unchecked;
};

}  // namespace math

#define HASTINGS_NON_SIMD_OPERATOR(op, ReturnType)                             \
  template <class A, class B, class R = math::Common<A, B>>                    \
    requires math::NonSimdOperands<A, B>                                       \
  [[nodiscard]] HASTINGS_INLINE auto operator op(A a, B b) {                   \
    HASTINGS_COUNT_OPERATIONS(R, 1)                                            \
    using T = typename R::Value;                                               \
    return ReturnType(math::get_raw_value<T>(a) op math::get_raw_value<T>(b)); \
  }
HASTINGS_NON_SIMD_OPERATOR(+, R)
HASTINGS_NON_SIMD_OPERATOR(-, R)
HASTINGS_NON_SIMD_OPERATOR(*, R)
HASTINGS_NON_SIMD_OPERATOR(/, R)
HASTINGS_NON_SIMD_OPERATOR(<, bool)
HASTINGS_NON_SIMD_OPERATOR(<=, bool)
HASTINGS_NON_SIMD_OPERATOR(>, bool)
HASTINGS_NON_SIMD_OPERATOR(>=, bool)
HASTINGS_NON_SIMD_OPERATOR(==, bool)
HASTINGS_NON_SIMD_OPERATOR(!=, bool)
#undef HASTINGS_NON_SIMD_OPERATOR

template <math::Number A>
  requires math::NonSimd<A>
HASTINGS_INLINE auto operator-(A a) {
  return typename A::Result(-a.value);
}

template <math::Number A>
HASTINGS_INLINE A operator+(A a) {
  return a;
}

#define HASTINGS_COMPOUND_OPERATOR(compound, op)             \
  template <math::Number A, math::Operand B>                 \
    requires(math::Traits<A>::rank >= math::Traits<B>::rank) \
  HASTINGS_INLINE A& operator compound(A& a, B b) {          \
    return a = a op b;                                       \
  }                                                          \
  template <math::Integral A, math::Number B>                \
  void operator compound(A& would_truncate, B) = delete;
HASTINGS_COMPOUND_OPERATOR(+=, +)
HASTINGS_COMPOUND_OPERATOR(-=, -)
HASTINGS_COMPOUND_OPERATOR(*=, *)
HASTINGS_COMPOUND_OPERATOR(/=, /)
#undef HASTINGS_COMPOUND_OPERATOR

/// Returns `condition ? a : b`, and also has an overload for SIMD masks. Both `a` and `b` are
/// evaluated.
template <math::Operand A, math::Operand B>
[[nodiscard]] HASTINGS_INLINE auto select(bool condition, A a, B b) {
  using R = math::Common<A, B>;
  if constexpr (math::NonSimdOperands<A, B>) {
    using T = typename R::Value;
    return R(condition ? math::get_raw_value<T>(a) : math::get_raw_value<T>(b));
  } else {
    return condition ? R(a) : R(b);
  }
}

namespace math {

HASTINGS_INLINE bool any(bool condition) { return condition; }

/// Loads a `Real` from consecutive values at `source`, converting their precision if necessary.
template <class Real, class U>
HASTINGS_INLINE Real load(const U* source) {
  if constexpr (NonSimd<Real>) {
    return Real(*source);
  } else {
    return Real::load(source);
  }
}

template <class Real, class U>
HASTINGS_INLINE void store(U* destination, const Real& x) {
  if constexpr (NonSimd<Real>) {
    *destination = get_raw_value<U>(x);
  } else {
    x.store(destination);
  }
}

/// Converts each lane of `x` to the value type of `To`.
template <class To, class From>
HASTINGS_INLINE To convert(const From& x) {
  if constexpr (is_same_v<To, From>) {
    return x;
  } else {
    ValueOf<From> values[From::lanes];
    store(values, x);
    return load<To>(values);
  }
}

}  // namespace math
}  // namespace hastings
