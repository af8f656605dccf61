// Defines parameter domains and the transforms from an unconstrained coordinate y to each of them.
//
// `constrain` applies a transform and adds its log Jacobian to `log_jacobian`. `is_in_domain`
// detects a value that rounding, or a user-defined proposal, has put outside the domain. The
// transforms of vector domains are in the model context, because they depend on the previous
// element.
#pragma once

#include <hastings/math/domain_kind.hpp>
#include <hastings/math/functions.hpp>

namespace hastings {
namespace math {

/// The type of an absent bound.
struct NoBound {};

template <DomainKind domain_kind, class Lower = NoBound, class Upper = NoBound>
struct Domain {
  static constexpr DomainKind kind = domain_kind;
  [[no_unique_address]] Lower lower;
  [[no_unique_address]] Upper upper;
};

/// Maps `y` into an interval of length `width` by the logistic function, and adds the log Jacobian
/// to `log_jacobian`. Returns the distance to the nearer bound, which has full precision at both
/// bounds.
template <class Real, class Width>
HASTINGS_INLINE Real compute_distance_to_bound(const Real& y, const Width& width,
                                               Real& log_jacobian) {
  const Real odds = exp(-abs(y));
  log_jacobian += foldable_log(width) - abs(y) - 2 * log(1 + odds);
  return width * odds / (1 + odds);
}

/// Returns whether `lower` < -`radius` and `upper` > `radius`.
HASTINGS_INLINE auto contains_radius(auto lower, auto upper, double radius) {
  return lower < -radius && upper > radius;
}

/// An interval that contains this radius around 0 computes values near its midpoint from the
/// midpoint. Computed from a bound, they would have a rounding error of epsilon times that bound.
inline constexpr double wide_interval_radius = 0x1p10;

HASTINGS_INLINE auto get_midpoint(auto lower, auto upper) { return 0.5 * lower + 0.5 * upper; }

template <class Real>
HASTINGS_INLINE Real constrain_to_finite_interval(auto lower, auto upper, const Real& y,
                                                  Real& log_jacobian) {
  const auto width = to_real(upper) - lower;
  const auto is_wide = contains_radius(lower, upper, wide_interval_radius);
  const Real distance = compute_distance_to_bound(y, width, log_jacobian);
  const Real x = select(y < 0, lower + distance, upper - distance);
  if (!any(is_wide)) return x;
  // x - midpoint = (upper - x) expm1(y) / 2, which does not cancel.
  const Real upper_distance = select(y < 0, width - distance, distance);
  const Real offset = 0.5 * upper_distance * expm1_near_zero(y);
  return select(is_wide && abs(y) < max_expm1_series_argument, get_midpoint(lower, upper) + offset,
                x);
}

/// Maps `y` into an interval. An infinite bound gives the transform of `above` or `below`, and two
/// give the identity.
template <class Real>
HASTINGS_INLINE Real constrain_to_interval(auto lower, auto upper, const Real& y,
                                           Real& log_jacobian) {
  const auto has_lower = lower != -infinity;
  const auto has_upper = upper != infinity;
  Real finite_log_jacobian = log_jacobian;
  Real x = constrain_to_finite_interval(lower, upper, y, finite_log_jacobian);
  if (any(!has_lower || !has_upper)) {
    const Real distance = exp(y);
    x = select(has_lower, select(has_upper, x, lower + distance),
               select(has_upper, upper - distance, y));
    log_jacobian = select(has_lower && has_upper, finite_log_jacobian,
                          log_jacobian + select(has_lower || has_upper, y, 0));
  } else {
    log_jacobian = finite_log_jacobian;
  }
  return x;
}

/// Inverts `constrain_to_interval`. The result is not finite if `x` is outside the interval.
HASTINGS_INLINE double unconstrain_from_interval(double lower, double upper, double x) {
  if (lower == -infinity) return upper == infinity ? x : log(upper - x);
  if (upper == infinity) return log(x - lower);
  const double fraction = (x - get_midpoint(lower, upper)) / (0.5 * upper - 0.5 * lower);
  if (contains_radius(lower, upper, wide_interval_radius) && abs(fraction) < 0.5)
    return log1p(fraction) - log1p(-fraction);
  return log(x - lower) - log(upper - x);
}

template <class D, class Real>
HASTINGS_INLINE Real constrain(const D& domain, const Real& y, Real& log_jacobian) {
  if constexpr (D::kind == DomainKind::unbounded) {
    return y;
  } else if constexpr (D::kind == DomainKind::above || D::kind == DomainKind::below) {
    log_jacobian += y;
    if constexpr (D::kind == DomainKind::below) {
      return domain.upper - exp(y);
    } else if constexpr (is_same_v<decltype(domain.lower), NoBound>) {
      return exp(y);
    } else {
      return domain.lower + exp(y);
    }
  } else if constexpr (D::kind == DomainKind::between) {
    return constrain_to_interval(domain.lower, domain.upper, y, log_jacobian);
  } else if constexpr (D::kind == DomainKind::integer) {
    // Each integer corresponds to a unit interval of a continuous coordinate, so continuous
    // proposals apply to it.
    const Real offset =
        floor(compute_distance_to_bound(y, domain.upper - domain.lower + 1, log_jacobian));
    return select(y < 0, domain.lower + offset, domain.upper - offset);
  } else {
    static_assert(D::kind == DomainKind::periodic, "this domain needs m.parameters(name, n, ...)");
    const auto period = to_real(domain.upper) - domain.lower;
    const Real turns = y * (0.5 / pi);
    const Real x = domain.lower + period * (turns - floor(turns));
    log_jacobian += foldable_log(period * (0.5 / pi));
    return select(x >= domain.upper, domain.lower, x);
  }
}

template <class D, class Real>
HASTINGS_INLINE auto is_in_domain(const D& domain, const Real& x) {
  if constexpr (D::kind == DomainKind::integer) {
    return x >= domain.lower && x <= domain.upper && x == floor(x);
  } else if constexpr (D::kind == DomainKind::periodic) {
    return x >= domain.lower && x < domain.upper;
  } else if constexpr (D::kind == DomainKind::between) {
    return x > domain.lower && x < domain.upper;
  } else if constexpr (D::kind == DomainKind::below) {
    return x < domain.upper && x > -infinity;
  } else if constexpr (D::kind == DomainKind::unbounded) {
    return abs(x) < infinity;
  } else if constexpr (is_same_v<decltype(domain.lower), NoBound>) {
    return x > 0 && x < infinity;
  } else {
    return x > domain.lower && x < infinity;
  }
}

}  // namespace math

HASTINGS_CONSTANT math::Domain<math::DomainKind::above> positive{};
HASTINGS_CONSTANT math::Domain<math::DomainKind::ordered> ordered{};
HASTINGS_CONSTANT math::Domain<math::DomainKind::positive_ordered> positive_ordered{};
HASTINGS_CONSTANT math::Domain<math::DomainKind::simplex> simplex{};

template <math::Operand A>
HASTINGS_INLINE math::Domain<math::DomainKind::above, A> above(A lower) {
  return {lower, {}};
}

template <math::Operand B>
HASTINGS_INLINE math::Domain<math::DomainKind::below, math::NoBound, B> below(B upper) {
  return {{}, upper};
}

template <math::Operand A, math::Operand B>
HASTINGS_INLINE math::Domain<math::DomainKind::between, A, B> between(A lower, B upper) {
  return {lower, upper};
}

/// Returns the domain of the integers from `lower` to `upper`, inclusive.
template <math::Operand A, math::Operand B>
HASTINGS_INLINE math::Domain<math::DomainKind::integer, A, B> integer(A lower, B upper) {
  return {lower, upper};
}

/// Returns a circular domain in which `upper` is identified with `lower`.
template <math::Operand A, math::Operand B>
HASTINGS_INLINE math::Domain<math::DomainKind::periodic, A, B> periodic(A lower, B upper) {
  return {lower, upper};
}

}  // namespace hastings
