// Defines forms of the log densities that do not cancel at large shapes and counts.
//
// A difference of lgamma near x has a rounding error of about epsilon x log(x), which at x = 1e16
// is large enough to create false modes. These forms remove the x log(x) terms analytically, as in
// Loader's saddle-point expansion. They cost several logarithms per observation, so
// `stabilise_formula` evaluates them only above a limit.
#pragma once

#include <hastings/math/functions.hpp>

namespace hastings::math {

/// The largest shape for which a direct formula of type `Real` is used. Its absolute error there is
/// about 5e-4 in f32 and 5e-10 in f64.
template <class Real>
inline constexpr double max_direct_shape = is_f32<Real> ? 0x1p8 : 0x1p16;

/// The largest count for which a direct formula of type `Real` is used. Its absolute error there is
/// about 3e-3 in f32 and 1e-8 in f64, partly from data-only terms that are equal in every chain.
template <class Real>
inline constexpr double max_direct_count = is_f32<Real> ? 0x1p10 : 0x1p20;

/// Returns 0 for a positive subnormal `x`, whose logarithm would be inaccurate, and otherwise `x`.
template <class Real>
HASTINGS_INLINE Real flush_subnormal(Real x) {
  return select(x > 0 && x < min_normalized<Real>, 0, x);
}

/// Returns log(x / y), even if the quotient overflows or underflows.
template <class Real>
HASTINGS_OUT_OF_LINE_ON_HOST Real compute_log_ratio(Real x, Real y) {
  const Real ratio = x / y;
  const auto is_in_range = ratio > 1e-30 && ratio < 1e30;
  if (!any(!is_in_range)) return foldable_log(ratio);
  return foldable_log(select(is_in_range, ratio, x)) - select(is_in_range, 0, foldable_log(y));
}

/// Returns log(x!) - (x log(x) - x) for x >= 0, which grows only as log(x) / 2.
template <class Real>
HASTINGS_OUT_OF_LINE_ON_HOST Real compute_factorial_remainder(Real x) {
  const Real log_x = foldable_log(select(x == 0, 1, x));
  const Real asymptotic = 0.5 * log_x + log_sqrt_two_pi + compute_stirling_correction(x);
  const auto is_small = x < min_stirling_argument;
  if (!any(is_small)) return asymptotic;
  return select(is_small, foldable_lgamma(select(is_small, x, 0) + 1) - x * (log_x - 1),
                asymptotic);
}

/// Returns count log(count / mean) + mean - count, which is never negative. `difference` is
/// mean - count, which a caller may know to more digits than the subtraction would give. The result
/// is infinite if `mean` has underflowed and `count` is positive.
template <class Real>
HASTINGS_OUT_OF_LINE_ON_HOST Real compute_half_deviance(Real count, Real mean, Real difference) {
  // The result is count (t - log1p(t)), where log1p(t) = 2 atanh(v) and t - 2 v = t v.
  const Real t = difference / count;
  const Real v = t / (2 + t);
  const Real v2 = v * v;
  const Real tail = 2.0 / 11 + v2 * (2.0 / 13 + v2 * (2.0 / 15 + v2 * (2.0 / 17)));
  const Real series = 2.0 / 3 + v2 * (2.0 / 5 + v2 * (2.0 / 7 + v2 * (2.0 / 9 + v2 * tail)));
  const Real near_mean = v * (difference - count * v2 * series);
  const auto is_near_mean = v2 < 0.01;
  if (!any(!is_near_mean)) return near_mean;
  const Real log_ratio = compute_log_ratio(count, flush_subnormal(mean));
  const Real far_from_mean = select(count == 0, mean, count * log_ratio + difference);
  return select(is_near_mean, near_mean, far_from_mean);
}

/// Returns the Poisson log mass at a real `count`.
template <class Count, class Mean>
HASTINGS_INLINE auto evaluate_poisson_saddle_point(Count count, Mean mean) {
  using Real = Common<Count, Mean>;
  return -compute_factorial_remainder(count) -
         compute_half_deviance<Real>(count, mean, mean - count);
}

/// Returns log((a + b)! / (a! b!)) without its x log(x) terms.
template <class A, class B>
HASTINGS_INLINE auto compute_binomial_remainder(A a, B b) {
  return compute_factorial_remainder(a + b) - compute_factorial_remainder(b) -
         compute_factorial_remainder(a);
}

/// Returns the binomial log mass at real `successes` and `failures`, whose probabilities are `p`
/// and `q` = 1 - p.
template <class Successes, class Failures, class Probability>
HASTINGS_INLINE auto evaluate_binomial_saddle_point(Successes successes, Failures failures,
                                                    Probability p, Probability q) {
  const auto trials = successes + failures;
  // This equals trials p - successes, and is accurate when either probability is near 1.
  auto difference = failures * p - successes * q;
  using Real = decltype(difference);
  return compute_binomial_remainder(successes, failures) -
         compute_half_deviance<Real>(successes, trials * p, difference) -
         compute_half_deviance<Real>(failures, trials * q, -difference);
}

/// Returns `compute_half_deviance` for the mean `trials` `weight` / `total_weight`, even if that
/// quotient or that mean underflows.
template <class Real>
HASTINGS_OUT_OF_LINE_ON_HOST Real compute_weighted_half_deviance(Real count, Real trials,
                                                                 Real weight, Real total_weight,
                                                                 Real difference) {
  const Real probability = weight / total_weight;
  const Real mean = select(probability < min_normalized<Real>, weight * (trials / total_weight),
                           trials * probability);
  const Real result = compute_half_deviance(count, mean, difference);
  if (!any(result == infinity)) return result;
  const Real log_ratio = compute_log_ratio(count, trials) - compute_log_ratio(weight, total_weight);
  return select(result == infinity, count * log_ratio + difference, result);
}

/// Returns the negative binomial log mass, which is `shape` / (`n` + `shape`) times that of a
/// binomial with `n` successes, `shape` failures and odds `success_weight` : `failure_weight`.
/// `difference` is that binomial's mean minus `n`.
template <class Real>
HASTINGS_INLINE Real evaluate_negative_binomial_saddle_point(auto n, auto shape,
                                                             auto success_weight,
                                                             auto failure_weight, Real difference) {
  auto trials = n + shape;
  const auto total_weight = success_weight + failure_weight;
  return compute_binomial_remainder(n, shape) + compute_log_ratio<decltype(trials)>(shape, trials) -
         compute_weighted_half_deviance<Real>(n, trials, success_weight, total_weight, difference) -
         compute_weighted_half_deviance<Real>(shape, trials, failure_weight, total_weight,
                                              -difference);
}

// Each of the following structs is a `Form` for `stabilise_formula`.

struct StableLogBeta {
  static HASTINGS_INLINE auto evaluate(auto a, auto b) {
    const auto low = min(a, b);
    const auto high = max(a, b);
    return low * compute_log_ratio(low, high) - (a + b - 1) * foldable_log1p(low / high) -
           foldable_log(low) - compute_binomial_remainder(a, b);
  }
};

struct StableLogChoose {
  static HASTINGS_INLINE auto evaluate(auto n, auto k) {
    return select(k == 0 || k == n, 0,
                  -StableLogBeta::evaluate(k + 1, n - k + 1) - foldable_log(n + 1));
  }
};

struct StableGamma {
  static HASTINGS_INLINE auto evaluate(auto y, auto shape, auto rate) {
    return evaluate_poisson_saddle_point(shape, rate * y) + (foldable_log(shape) - foldable_log(y));
  }
};

struct StableBeta {
  static HASTINGS_INLINE auto evaluate(auto y, auto a, auto b) {
    const auto low = min(a, b);
    return evaluate_binomial_saddle_point(a, b, y, 1 - y) +
           (foldable_log(low / (1 + low / max(a, b))) - foldable_log(y * (1 - y)));
  }
};

struct StablePoisson {
  static HASTINGS_INLINE auto evaluate(auto n, auto rate) {
    return evaluate_poisson_saddle_point(n, rate);
  }
};

struct StableBinomial {
  static HASTINGS_INLINE auto evaluate(auto n, auto trials, auto p) {
    return evaluate_binomial_saddle_point(n, trials - n, p, 1 - p);
  }
};

struct StableBinomialLogit {
  static HASTINGS_INLINE auto evaluate(auto n, auto trials, auto log_odds) {
    const auto odds = flush_subnormal(exp(-abs(log_odds)));
    const auto high = 1 / (1 + odds);
    const auto low = odds * high;
    return evaluate_binomial_saddle_point(n, trials - n, select(log_odds < 0, low, high),
                                          select(log_odds < 0, high, low));
  }
};

struct StableNegativeBinomial2 {
  static HASTINGS_INLINE auto evaluate(auto n, auto mu, auto phi) {
    return evaluate_negative_binomial_saddle_point(n, phi, mu, phi, (mu - n) * (phi / (mu + phi)));
  }
};

struct StableNegativeBinomial {
  static HASTINGS_INLINE auto evaluate(auto n, auto shape, auto rate) {
    return evaluate_negative_binomial_saddle_point(n, shape, decltype(rate)(1), rate,
                                                   shape / (1 + rate) - n * (rate / (1 + rate)));
  }
};

/// Computes log(1 + (distance / sigma)^2 / nu) even if the square or a quotient overflows.
struct StableStudentLogKernel {
  static HASTINGS_INLINE auto evaluate(auto distance, auto nu, auto sigma) {
    auto t = distance / sigma / sqrt(nu);
    const auto log_t =
        compute_log_ratio<decltype(t)>(abs(distance), sigma) - 0.5 * foldable_log(nu);
    return select(abs(t) < 1e15, log1p(square(t)), 2 * log_t);
  }
};

/// Converts a literal to the precision of `Real`, so that an f32 kernel has no f64 instruction.
/// Other operands keep their rank, so that data-only terms are computed on scalars.
template <class Real, Operand A>
HASTINGS_INLINE auto match_precision(A a) {
  if constexpr (Number<A>) {
    return typename A::Result(a);
  } else if constexpr (Number<Real>) {
    return DataScalar<ValueOf<Real>, checks_of<Real>>(a);
  } else {
    return static_cast<double>(a);
  }
}

/// Converts a built-in scalar or vector to `A`, or to one register of `A` if `A` is a pack.
template <class A, class Value>
HASTINGS_INLINE auto wrap_builtin(Value value) {
  if constexpr (NonSimd<A>) {
    return A(value);
  }
  HASTINGS_ON_LANES(
      else { return typename PackOf<ValueOf<A>, 1>::Type(RegisterOf<ValueOf<A>>(value)); })
}

/// Evaluates `Form` on one register. The arguments and the result are built-in types, because GCC
/// hoists no load out of a loop that passes a struct to a call.
template <class Form, class... Arguments, class... Values>
HASTINGS_OUT_OF_LINE auto evaluate_form_on_builtins(Values... values) {
  auto result = Form::evaluate(wrap_builtin<Arguments>(values)...);
  if constexpr (NonSimd<decltype(result)>) {
    return get_raw_value<ValueOf<decltype(result)>>(result);
  } else {
    return result.registers[0].data;
  }
}

/// Returns `Form::evaluate(arguments...)`, computed out of line. The arguments have one precision.
template <class Form, class... Arguments>
HASTINGS_INLINE auto evaluate_form(Arguments... arguments) {
  using Real = decltype((arguments + ...));
  if constexpr (Builtin<Real>) {
    return Form::evaluate(arguments...);  // Literals fold only if this is inlined.
  } else if constexpr (NonSimd<Real>) {
    return Real(evaluate_form_on_builtins<Form, typename RemoveChecks<Arguments>::Type...>(
        get_raw_value<ValueOf<Real>>(arguments)...));
  } else {
    const auto unwrap = []<class A>(const A& /*argument*/, auto batch) {
      if constexpr (NonSimd<A>) {
        return batch.data[0];
      } else {
        return batch.data;
      }
    };
    return Real().map(
        [&](auto /*zero*/, auto... batches) __attribute__((always_inline)) {
          return evaluate_form_on_builtins<Form, Arguments...>(unwrap(arguments, batches)...);
        },
        Real(arguments)...);
  }
}

/// Returns `stable` in the lanes where `is_large` is true and `stable` is finite, and `direct` in
/// the others. The direct formula therefore defines the result for invalid parameters and at
/// the boundary of the support.
template <class Condition, class Real>
HASTINGS_INLINE Real select_stable(Condition is_large, Real stable, Real direct) {
  return select(is_large && abs(stable) < infinity, stable, direct);
}

/// Replaces `direct` by `Form::evaluate(arguments...)` where `is_large` is true. The caller
/// computes `direct` unconditionally, so that a compiler can hoist its loop-invariant terms.
template <class Form, class Condition, class Real, class... Arguments>
HASTINGS_INLINE Real stabilise_formula(Condition is_large, Real direct, Arguments... arguments) {
  if (!any(is_large)) return direct;
  return select_stable(is_large, evaluate_form<Form>(match_precision<Real>(arguments)...), direct);
}

}  // namespace hastings::math

namespace hastings {

template <math::Operand A, math::Operand B>
HASTINGS_INLINE auto lchoose(A n, B k) {
  const auto direct = log_factorial(n) - log_factorial(k) - log_factorial(n - k);
  return math::stabilise_formula<math::StableLogChoose>(
      n > math::max_direct_count<math::Common<A, B>>, direct, n, k);
}

template <math::Operand A, math::Operand B>
HASTINGS_INLINE auto lbeta(A a, B b) {
  const auto direct =
      math::foldable_lgamma(a) + math::foldable_lgamma(b) - math::foldable_lgamma(a + b);
  return math::stabilise_formula<math::StableLogBeta>(
      a + b > math::max_direct_shape<math::Common<A, B>>, direct, a, b);
}

}  // namespace hastings
