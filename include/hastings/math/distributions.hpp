// Defines log densities and log masses with Stan's names, argument order and constants.
//
// A value outside the support gives -infinity, and an invalid parameter gives NaN. Each formula
// groups the terms that are invariant in a likelihood loop, so that a compiler can hoist them.
#pragma once

#include <hastings/math/density_check.hpp>
#include <hastings/math/numerics.hpp>
#include <hastings/math/saddle_point.hpp>

namespace hastings {
namespace math {

inline constexpr double log_pi = 1.14472988584940017414;

/// Returns a log(b) as `multiply_log` does, for an `a` that is invariant in a loop. The loop then
/// has no branch on `a`.
HASTINGS_INLINE auto multiply_invariant_log(auto a, auto log_b) {
  return a * max(log_b, select(a == 0, a, -infinity));
}

template <class Y, class Location, class Scale>
HASTINGS_INLINE auto compute_z_score(Y y, Location mu, Scale sigma) {
  return (y - mu) * (1.0 / sigma);
}

/// Returns the log density at zero of a standard Student t with `nu` degrees of freedom.
template <class Nu>
HASTINGS_INLINE auto compute_student_t_constant(Nu nu) {
  const auto direct = foldable_lgamma(0.5 * (nu + 1)) - foldable_lgamma(0.5 * nu) -
                      0.5 * (foldable_log(nu) + log_pi);
  // The difference of the two Stirling series, in powers of 1 / nu, is accurate to 1e-17 above 32.
  // It needs no logarithm and no branch, so it folds on a literal and is hoisted out of a loop.
  const auto w = 1.0 / nu;
  const auto w2 = w * w;
  const auto tail = 17.0 / 112 - w2 * (31.0 / 36 - w2 * (691.0 / 88));
  const auto series = w * (1.0 / 4 - w2 * (1.0 / 24 - w2 * (1.0 / 20 - w2 * tail)));
  return select(nu > 32, -log_sqrt_two_pi - series, direct);
}

/// Returns log(1 + z^2 / nu), where z is the z score of `y`. `is_cauchy` requires `nu` = 1, for
/// which the faster log(1 + x) is accurate enough.
template <bool is_cauchy>
HASTINGS_INLINE auto compute_student_log_kernel(auto y, auto nu, auto mu, auto sigma) {
  auto ratio = square(compute_z_score(y, mu, sigma)) * (1.0 / nu);
  using Real = decltype(ratio);
  Real direct;
  decltype(ratio < 0) is_in_range = false;
  if constexpr (NonSimd<Real>) {
    direct = is_cauchy ? log(1 + ratio) : log1p(ratio);
    is_in_range = direct < infinity;
  } else {
    direct = is_cauchy ? log_normalized_float(1 + ratio) : lane_log1p_unchecked(ratio);
    is_in_range = ratio < 1e37;
  }
  if (!any(!is_in_range)) return direct;
  return select(
      is_in_range, direct,
      evaluate_form<StableStudentLogKernel>(
          match_precision<Real>(y - mu), match_precision<Real>(nu), match_precision<Real>(sigma)));
}

/// Returns a log(1 - p) for a probability `p`, or 0 if `a` is 0.
HASTINGS_INLINE auto multiply_log1m(auto a, auto p) {
  return select(a == 0, 0, a * foldable_log1p(-to_real(p)));
}

/// Returns `successes` `log_odds` if that is negative, and otherwise -`failures` `log_odds`. A
/// `select` would compile to an unpredictable branch on scalars.
HASTINGS_INLINE auto compute_logit_kernel(auto successes, auto failures, auto log_odds) {
  return min(successes * log_odds, -to_real(failures) * log_odds);
}

/// Returns the negative binomial log mass for valid parameters, where `odds` is mean / `shape`.
/// `Form` is the stable form, and `arguments` are its arguments.
template <class Form>
HASTINGS_INLINE auto compute_negative_binomial(auto n, auto shape, auto any_odds,
                                               auto... arguments) {
  const auto odds = match_precision<decltype(n + shape + any_odds)>(any_odds);
  auto direct = foldable_lgamma(n + shape) - foldable_lgamma(shape) - log_factorial(n) -
                shape * log1p(odds) + multiply_log(n, odds / (1 + odds));
  using Real = decltype(direct);
  const auto is_large = shape > max_direct_shape<Real> || n > max_direct_count<Real>;
  // NaN odds mark an invalid parameter, for which the stable form may be finite.
  const auto needs_stable_form = (is_large && odds >= 0) || odds == infinity;
  return select(n < 0, -infinity, stabilise_formula<Form>(needs_stable_form, direct, arguments...));
}

}  // namespace math

[[nodiscard]] HASTINGS_INLINE auto normal_lpdf(auto y, auto mu, auto sigma) {
  const auto z = math::compute_z_score(y, mu, sigma);
  const auto result = -0.5 * square(z) - (math::foldable_log(sigma) + math::log_sqrt_two_pi);
  return math::check_density("normal_lpdf(finite y, finite mu, positive sigma)", result, y, mu,
                             sigma);
}

[[nodiscard]] HASTINGS_INLINE auto std_normal_lpdf(auto y) {
  const auto result = normal_lpdf(y, 0, 1);
  return math::check_density("std_normal_lpdf(finite y)", result, y);
}

/// Returns the log probability that a normal variable is at most `y`.
[[nodiscard]] HASTINGS_INLINE auto normal_lcdf(auto y, auto mu, auto sigma) {
  const auto result = select(sigma > 0, log_Phi(math::compute_z_score(y, mu, sigma)), not_a_number);
  return math::check_density("normal_lcdf(any y, any mu, positive sigma)", result, y, mu, sigma);
}

/// Returns the log probability that a normal variable exceeds `y`.
[[nodiscard]] HASTINGS_INLINE auto normal_lccdf(auto y, auto mu, auto sigma) {
  const auto result = normal_lcdf(mu, y, sigma);
  return math::check_density("normal_lccdf(any y, any mu, positive sigma)", result, y, mu, sigma);
}

[[nodiscard]] HASTINGS_INLINE auto lognormal_lpdf(auto y, auto mu, auto sigma) {
  const auto log_y = math::foldable_log(y);
  const auto result = select(y <= 0, -infinity, normal_lpdf(log_y, mu, sigma) - log_y);
  return math::check_density("lognormal_lpdf(positive y, finite mu, positive sigma)", result, y, mu,
                             sigma);
}

[[nodiscard]] HASTINGS_INLINE auto student_t_lpdf(auto y, auto nu, auto mu, auto sigma) {
  const auto half_power = 0.5 * (nu + 1);
  const auto constant = math::compute_student_t_constant(nu) - math::foldable_log(sigma);
  const auto result =
      constant - half_power * math::compute_student_log_kernel<false>(y, nu, mu, sigma);
  return math::check_density("student_t_lpdf(finite y, positive nu, finite mu, positive sigma)",
                             result, y, nu, mu, sigma);
}

[[nodiscard]] HASTINGS_INLINE auto cauchy_lpdf(auto y, auto mu, auto sigma) {
  const auto constant = -(math::foldable_log(sigma) + math::log_pi);
  const auto result = constant - math::compute_student_log_kernel<true>(y, 1, mu, sigma);
  return math::check_density("cauchy_lpdf(finite y, finite mu, positive sigma)", result, y, mu,
                             sigma);
}

[[nodiscard]] HASTINGS_INLINE auto double_exponential_lpdf(auto y, auto mu, auto sigma) {
  const auto result = -math::foldable_log(2.0 * sigma) - abs(math::compute_z_score(y, mu, sigma));
  return math::check_density("double_exponential_lpdf(finite y, finite mu, positive sigma)", result,
                             y, mu, sigma);
}

[[nodiscard]] HASTINGS_INLINE auto uniform_lpdf(auto y, auto lower, auto upper) {
  const auto result = select(y < lower || y > upper, -infinity, -math::foldable_log(upper - lower));
  return math::check_density("uniform_lpdf(finite y, lower_bound lower, upper_bound upper)", result,
                             y, lower, upper);
}

[[nodiscard]] HASTINGS_INLINE auto exponential_lpdf(auto y, auto rate) {
  const auto result = select(y < 0, -infinity, math::foldable_log(rate) - rate * y);
  return math::check_density("exponential_lpdf(nonnegative y, positive rate)", result, y, rate);
}

[[nodiscard]] HASTINGS_INLINE auto gamma_lpdf(auto y, auto shape, auto rate) {
  // A `select` would put a branch into a scalar likelihood loop.
  const auto nan_if_invalid = 0.0 / max(shape, 0);
  const auto constant =
      shape * math::foldable_log(rate) - math::foldable_lgamma(shape) + nan_if_invalid;
  auto direct =
      constant + math::multiply_invariant_log(shape - 1, math::foldable_log(y)) - rate * y;
  const auto is_large = shape > math::max_direct_shape<decltype(direct)>;
  const auto result =
      select(y < 0, -infinity,
             math::stabilise_formula<math::StableGamma>(is_large, direct, y, shape, rate));
  return math::check_density("gamma_lpdf(positive y, positive shape, positive rate)", result, y,
                             shape, rate);
}

[[nodiscard]] HASTINGS_INLINE auto inv_gamma_lpdf(auto y, auto shape, auto scale) {
  const auto result =
      select(y <= 0, -infinity, gamma_lpdf(1.0 / y, shape, scale) - 2 * math::foldable_log(y));
  return math::check_density("inv_gamma_lpdf(positive y, positive shape, positive scale)", result,
                             y, shape, scale);
}

[[nodiscard]] HASTINGS_INLINE auto beta_lpdf(auto y, auto a, auto b) {
  const auto constant = select(a > 0 && b > 0, -lbeta(a, b), not_a_number);
  auto direct = constant + math::multiply_invariant_log(a - 1, math::foldable_log(y)) +
                math::multiply_invariant_log(b - 1, math::foldable_log1p(-math::to_real(y)));
  const auto is_large = a + b > math::max_direct_shape<decltype(direct)>;
  const auto result = select(y < 0 || y > 1, -infinity,
                             math::stabilise_formula<math::StableBeta>(is_large, direct, y, a, b));
  return math::check_density("beta_lpdf(probability y, positive a, positive b)", result, y, a, b);
}

/// Returns the Dirichlet log density. `concentration` is an array of the same size as `theta`, or
/// one number that applies to every element.
template <class Simplex, class Concentration>
[[nodiscard]] HASTINGS_INLINE auto dirichlet_lpdf(const Simplex& theta,
                                                  const Concentration& concentration) {
  const auto get_alpha = [&](int k) {
    if constexpr (math::Operand<Concentration>) {
      return math::to_real(concentration);
    } else {
      return math::to_real(concentration[k]);
    }
  };
  const auto compute_term = [&](int k) {
    const auto term = multiply_log(get_alpha(k) - 1, theta[k]) -
                      select(get_alpha(k) > 0, math::foldable_lgamma(get_alpha(k)), not_a_number);
    return math::check_density("dirichlet_lpdf(probability theta, positive concentration)", term,
                               theta[k], get_alpha(k));
  };
  auto sum = compute_term(0);
  auto total = get_alpha(0) + 0;
  for (int k = 1; k < static_cast<int>(theta.size()); ++k) {
    sum = sum + compute_term(k);
    total = total + get_alpha(k);
  }
  auto direct = sum + math::foldable_lgamma(total);
  using Real = decltype(direct);
  using math::any;
  const auto is_large = total > math::max_direct_shape<Real>;
  if (!any(is_large)) return direct;

  // The density is a product of gamma densities of rate `total`, divided by that of their sum.
  const auto compute_gamma_term = [&](auto y, auto shape) {
    return math::evaluate_form<math::StableGamma>(math::match_precision<Real>(y),
                                                  math::match_precision<Real>(shape),
                                                  math::match_precision<Real>(total));
  };
  Real stable = -compute_gamma_term(1, total);
  Real excess = Real{} - 1;
  HASTINGS_UNROLL
  for (int k = 0; k < static_cast<int>(theta.size()); ++k) {
    stable = stable + compute_gamma_term(theta[k], get_alpha(k));
    excess = excess + theta[k];
  }
  // The direct formula also has the term total (sum(theta) - 1). It is omitted where it is only the
  // rounding error of a simplex, which `total` would amplify.
  constexpr double epsilon = math::is_f32<Real> ? 0x1p-23 : 0x1p-52;
  const auto is_simplex = abs(excess) * (0.25 / epsilon) <= static_cast<int>(theta.size());
  return math::select_stable(is_large, stable + select(is_simplex, 0, total * excess), direct);
}

[[nodiscard]] HASTINGS_INLINE auto poisson_lpmf(auto n, auto rate) {
  const auto checked_rate = select(rate >= 0, rate, not_a_number);
  auto direct = multiply_log(n, rate) - checked_rate - log_factorial(n);
  const auto is_large = n > math::max_direct_count<decltype(direct)>;
  const auto result = select(
      n < 0, -infinity, math::stabilise_formula<math::StablePoisson>(is_large, direct, n, rate));
  return math::check_density<1>("poisson_lpmf(count n, positive rate)", result, n, rate);
}

[[nodiscard]] HASTINGS_INLINE auto poisson_log_lpmf(auto n, auto log_rate) {
  const auto rate = exp(math::to_real(log_rate));
  auto direct = select(n == 0, 0, n * log_rate) - rate - log_factorial(n);
  const auto is_large = n > math::max_direct_count<decltype(direct)>;
  const auto result = select(
      n < 0, -infinity, math::stabilise_formula<math::StablePoisson>(is_large, direct, n, rate));
  return math::check_density<1>("poisson_log_lpmf(count n, finite log_rate)", result, n, log_rate);
}

[[nodiscard]] HASTINGS_INLINE auto binomial_lpmf(auto n, auto trials, auto theta) {
  const auto p = select(theta >= 0 && theta <= 1, theta, not_a_number);
  auto direct = lchoose(trials, n) + multiply_log(n, p) + math::multiply_log1m(trials - n, p);
  const auto is_large = trials > math::max_direct_count<decltype(direct)>;
  const auto result =
      select(n < 0 || n > trials, -infinity,
             math::stabilise_formula<math::StableBinomial>(is_large, direct, n, trials, p));
  return math::check_density<2>("binomial_lpmf(count n, trial_count trials, probability theta)",
                                result, n, trials, theta);
}

[[nodiscard]] HASTINGS_INLINE auto binomial_logit_lpmf(auto n, auto trials, auto log_odds) {
  // n log_odds - trials log1p_exp(log_odds) would cancel at large positive `log_odds`.
  const auto log_coefficient = lchoose(trials, n);
  const auto remainder = math::log1p_exp_nonpositive(-abs(math::to_real(log_odds)));
  auto direct = log_coefficient +
                math::compute_logit_kernel(n, trials - n, math::to_real(log_odds)) -
                trials * remainder;
  const auto is_large = trials > math::max_direct_count<decltype(direct)>;
  const auto result = select(
      n < 0 || n > trials, -infinity,
      math::stabilise_formula<math::StableBinomialLogit>(is_large, direct, n, trials, log_odds));
  return math::check_density<2>("binomial_logit_lpmf(count n, trial_count trials, finite log_odds)",
                                result, n, trials, log_odds);
}

[[nodiscard]] HASTINGS_INLINE auto bernoulli_lpmf(auto y, auto theta) {
  const auto signed_p = (2.0 * y - 1) * theta;
  // An invalid `theta` gives a mass above 1, which this rejects, or below 0, which log rejects.
  const auto mass = select(signed_p <= y, (1 - y) + signed_p, not_a_number);
  const auto rounding_error = signed_p - (mass - (1 - y));  // As in `foldable_log1p`.
  const auto result = select(y * (1 - y) == 0, log(mass) + rounding_error, -infinity);
  return math::check_density("bernoulli_lpmf(binary y, probability theta)", result, y, theta);
}

[[nodiscard]] HASTINGS_INLINE auto bernoulli_logit_lpmf(auto y, auto log_odds) {
  const auto log_mass =
      min((2 * y - 1) * log_odds, 0) - math::log1p_exp_nonpositive(-abs(math::to_real(log_odds)));
  const auto result = select(y * (1 - y) == 0, log_mass, -infinity);
  return math::check_density("bernoulli_logit_lpmf(binary y, finite log_odds)", result, y,
                             log_odds);
}

/// Returns the sum over rows i of bernoulli_logit_lpmf(y[i], alpha + x[i] beta). It takes one log
/// per 64 rows, of a product whose factors lie in [1, 2].
template <class Outcomes, class Matrix, math::Operand Intercept, class Slopes>
[[nodiscard]] HASTINGS_INLINE auto bernoulli_logit_glm_lpmf(const Outcomes& y, const Matrix& x,
                                                            Intercept alpha, const Slopes& beta) {
  constexpr int max_factor_count = 64;
  // Using the larger size turns a size mismatch into an index error.
  const int row_count = max(static_cast<int>(y.size()), x.rows());
  using Real = decltype(alpha + dot(x.row(0), beta));
  Real sum{};
  for (int first_row = 0; first_row < row_count; first_row += max_factor_count) {
    Real product = Real{} + 1;
    for (int i = first_row; i < min(first_row + max_factor_count, row_count); ++i) {
      const Real log_odds = alpha + dot(x.row(i), beta);
      sum += min((2 * y[i] - 1) * log_odds, 0);
      product += product * exp(-abs(log_odds));
      if (y[i] * (1 - y[i]) != 0)
        sum += math::check_density("bernoulli_logit_glm_lpmf(binary y)", -infinity, y[i]);
    }
    sum -= log(product);
  }
  return sum;
}

/// Returns the log mass of the negative binomial whose variance is mean + mean^2 / dispersion.
[[nodiscard]] HASTINGS_INLINE auto neg_binomial_2_lpmf(auto n, auto mean, auto dispersion) {
  const auto phi = math::to_real(dispersion);
  const auto odds = select(mean >= 0 && phi > 0, mean / phi, not_a_number);
  const auto result =
      math::compute_negative_binomial<math::StableNegativeBinomial2>(n, phi, odds, n, mean, phi);
  return math::check_density<1>("neg_binomial_2_lpmf(count n, positive mean, positive dispersion)",
                                result, n, mean, dispersion);
}

[[nodiscard]] HASTINGS_INLINE auto neg_binomial_lpmf(auto n, auto shape, auto rate) {
  const auto odds = select(shape > 0 && rate > 0, 1.0 / rate, not_a_number);
  const auto result = math::compute_negative_binomial<math::StableNegativeBinomial>(
      n, math::to_real(shape), odds, n, shape, rate);
  return math::check_density<1>("neg_binomial_lpmf(count n, positive shape, positive rate)", result,
                                n, shape, rate);
}

}  // namespace hastings
