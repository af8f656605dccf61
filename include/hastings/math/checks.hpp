// Defines the checks and the operation count of the number types that the host inspects a model
// with. The types that sample have `Checks::none`, for which nothing here generates code.
#pragma once

#include <hastings/math/qualifiers.hpp>

namespace hastings::math {

enum class Checks {
  none,
  values,      ///< Checks indices and the arguments of distributions, and counts operations.
  conversions  ///< Also checks that data converts implicitly to an integer without truncation.
};

template <class A>
inline constexpr Checks checks_of = Checks::none;
template <class A>
  requires requires { A::checks; }
inline constexpr Checks checks_of<A> = A::checks;

template <class A>
concept Checked = checks_of<A> != Checks::none;

/// The cost of a logarithm or a similar function, in arithmetic operations.
inline constexpr int elementary_function_cost = 20;

/// Undefined behaviour or a silent truncation in a model.
struct Fault {
  enum Kind {
    local_index,       ///< `value` indexes a local array of size `operand`, or 0 if unknown.
    local_overrun,     ///< A reference points past the end of a local array.
    fractional_index,  ///< `value` indexes the data or the parameter `name`.
    truncation,        ///< `value` converts implicitly to an integer.
    division_by_zero,  ///< The integer `value` is divided by 0.
    inexact_division   ///< The truncated quotient of `value` and `operand` is used as a real.
  };

  Kind kind;
  double value = 0;
  double operand = 0;
  const char* name = nullptr;
};

struct DensityArgument {
  double value;
  bool is_uniform;       ///< Whether its type is a built-in type or data.
  bool is_data;          ///< Whether its type is data.
  const double* source;  ///< The data element that it is a copy of, or null.
};

#ifndef __CUDACC_RTC__
/// Receives what the checks find.
class CheckHandler {
 public:
  /// Ends the evaluation without unwinding, because the caller may be `noexcept`.
  [[noreturn]] virtual void handle_fault(const Fault& fault) = 0;
  /// Returns the value to use in place of `log_density`, which is not finite or is the mass of a
  /// fractional count. `signature` is that of `check_density`.
  virtual double handle_invalid_density(const char* signature, const DensityArgument* arguments,
                                        double log_density) = 0;

 protected:
  ~CheckHandler() = default;
};

struct CheckState {
  CheckHandler* handler;
  const double* last_read;  ///< The data element that the model read last, or null.
  u64 operation_count;
};

/// Each inspection resets this. Its scope is one shared library.
inline thread_local CheckState check_state;

[[noreturn]] __attribute__((noinline, cold)) inline void report_fault(Fault::Kind kind,
                                                                      double value = 0,
                                                                      double operand = 0,
                                                                      const char* name = nullptr) {
  check_state.handler->handle_fault({kind, value, operand, name});
  __builtin_unreachable();
}
#endif

// The inspection library of a model file has only checked code. It also checks a distribution whose
// arguments are all built-in, and warns if the result of the model's own function is discarded.
#ifdef HASTINGS_INSPECTION_LIBRARY
#define HASTINGS_NUMBER_ATTRIBUTE [[nodiscard]]
inline constexpr bool checks_every_density = true;
#else
#define HASTINGS_NUMBER_ATTRIBUTE
inline constexpr bool checks_every_density = false;
#endif

// nvcc instantiates the checked types in device code too, but only the host runs them.
#ifdef __CUDA_ARCH__
#define HASTINGS_ON_HOST(...)
#else
#define HASTINGS_ON_HOST(...) __VA_ARGS__
#endif

/// Adds to the operation count if `A` is checked.
#define HASTINGS_COUNT_OPERATIONS(A, count) \
  HASTINGS_ON_HOST(                         \
      if constexpr (math::Checked<A>) { math::check_state.operation_count += (count); })

// -fsanitize=bounds allows a reference to the element one past the end, so the functions that take
// a checked number by reference use this. nvcc lacks the built-in function.
#ifdef __CUDACC__
#define HASTINGS_CHECK_REFERENCE(A, pointer)
#else
#define HASTINGS_CHECK_REFERENCE(A, pointer)                   \
  if constexpr (math::Checked<A>) {                            \
    if (__builtin_dynamic_object_size(pointer, 0) < sizeof(A)) \
      math::report_fault(math::Fault::local_overrun);          \
  }
#endif

}  // namespace hastings::math
