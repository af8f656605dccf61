"""Writes reference_values.csv: `pip install mpmath`, then run this file with no arguments.

Each row is a function, its value computed with 700 digits, its sensitivity, and its arguments.
Arguments have few significant bits, so that they and their products are exact in f32 wherever they
are in its range. The sensitivity is |x df/dx| for an argument x that any implementation must round,
and is otherwise 0.
"""

import itertools
from pathlib import Path

import mpmath
from mpmath import exp, expm1, log, log1p, loggamma, mpf, ncdf, pi

mpmath.mp.dps = 700

# Sizes on both sides of each limit in saddle_point.hpp, up to 1.3e300.
EXPONENTS = [2, 6, 8, 10, 12, 16, 20, 22, 54, 120, 300, 997]

# The axes of the grid. Each has the extremes of f64 (1e-300 and 1e300) and of f32 (1e-36 and 1e36).
SCALES = [2.0**e for e in (-997, -119, 0, 119, 997)]
SHAPES = sorted([*SCALES, 2.0**-30, 2.5, 2.0**7, 2.0**15, 2.0**54])
COUNTS = [0, 1, 7, 2.0**9, 2.0**54, 2.0**119, 2.0**997]
PROBABILITIES = [2.0**-997, 2.0**-119, 2.0**-53, 2.0**-24, 0.25, 1 - 2.0**-24, 1 - 2.0**-53]
# These lie on both sides of each threshold in log_Phi, exp and log1m_exp.
MAGNITUDES = [2.0**-997, 2.0**-119, 2.0**-24, 0.3125, 0.375, 0.75, 1, 2.5, 5, 8.5, 11.875, 12.125]
MAGNITUDES += [17, 29.875, 30.125, 37, 40, 86, 100, 700, 740, 1000, 2.0**60, 2.0**500]
REALS = [0, *MAGNITUDES, *(-x for x in MAGNITUDES)]
DISTANCES = [0, 2.0**-997, -2.5, 1000, 2.0**70, -(2.0**119), 2.0**520, 2.0**997]
LOG_ODDS = [-1000, -740, -100, -17, 0, 0.5, 40, 100, 740, 1000]


def lbeta(a, b):
    return loggamma(a) + loggamma(b) - loggamma(a + b)


def lchoose(n, k):
    return loggamma(n + 1) - loggamma(k + 1) - loggamma(n - k + 1)


def lgamma(x):
    return loggamma(x)


def log_factorial(n):
    return loggamma(n + 1)


def logit(p):
    return log(p) - log1p(-p)


def inv_logit(x):
    return 1 / (1 + exp(-x))


def log_inv_logit(x):
    return -log1p(exp(-x))


def log1m(x):
    return log1p(-x)


def log1p_exp(x):
    return log1p(exp(x))


def log1m_exp(x):
    return log(-expm1(x))


def log_sum_exp(a, b):
    return log(exp(a) + exp(b))


def log_diff_exp(a, b):
    return a + log1m_exp(b - a)


def log_mix(weight, a, b):
    return log(weight * exp(a) + (1 - weight) * exp(b))


def Phi(x):  # noqa: N802
    return ncdf(x)


def log_Phi(x):  # noqa: N802
    return log(ncdf(x)) if x < 0 else log1p(-ncdf(-x))


def normal_lcdf(y, mu, sigma):
    return log_Phi((y - mu) / sigma)


def normal_lccdf(y, mu, sigma):
    return log_Phi((mu - y) / sigma)


def normal(y, mu, sigma):
    return -(((y - mu) / sigma) ** 2) / 2 - log(sigma) - log(2 * pi) / 2


def lognormal(y, mu, sigma):
    return normal(log(y), mu, sigma) - log(y)


def student_t(y, nu, sigma):
    constant = -lbeta(nu / 2, mpf(0.5)) - log(nu) / 2 - log(sigma)
    return constant - (nu + 1) / 2 * log1p((y / sigma) ** 2 / nu)


def cauchy(y, mu, sigma):
    return -log(pi * sigma) - log1p(((y - mu) / sigma) ** 2)


def double_exponential(y, mu, sigma):
    return -log(2 * sigma) - abs(y - mu) / sigma


def uniform(_y, lower, upper):
    return -log(upper - lower)


def exponential(y, rate):
    return log(rate) - rate * y


def bernoulli(y, p):
    return log(p) if y else log1p(-p)


def bernoulli_logit(y, log_odds):
    return log_inv_logit(log_odds if y else -log_odds)


def gamma(y, shape, rate):
    return shape * log(rate) - loggamma(shape) + (shape - 1) * log(y) - rate * y


def inv_gamma(y, shape, scale):
    return shape * log(scale) - loggamma(shape) - (shape + 1) * log(y) - scale / y


def beta(y, a, b):
    return (a - 1) * log(y) + (b - 1) * log1p(-y) - lbeta(a, b)


def dirichlet(*alpha):
    terms = (
        (a - 1) * log(t) - loggamma(a) for a, t in zip(alpha, (0.125, 0.25, 0.625), strict=True)
    )
    return loggamma(sum(alpha)) + sum(terms)


def poisson(n, rate):
    return n * log(rate) - rate - loggamma(n + 1)


def poisson_log(n, log_rate):
    return poisson(n, exp(log_rate))


def binomial(n, trials, p):
    return lchoose(trials, n) + n * log(p) + (trials - n) * log1p(-p)


def binomial_logit(n, trials, log_odds):
    return lchoose(trials, n) - n * log1p(exp(-log_odds)) - (trials - n) * log1p(exp(log_odds))


def neg_binomial_2(n, mu, phi):
    return lchoose(n + phi - 1, n) - phi * log1p(mu / phi) - n * log1p(phi / mu)


def neg_binomial(n, shape, rate):
    return neg_binomial_2(n, shape / rate, shape)


def generate_large_cases(exponent):
    """Returns arguments near each mode, where the terms of size 2^exponent cancel."""
    size = 2.0**exponent
    # About one standard deviation from the mode, where f32 can represent that.
    near_one = 1 + 2.0 ** -min(exponent // 2, 20)
    return {
        lbeta: [(0.5, size), (size, 2.0**-100), (size, 3 * size)],
        lchoose: [(size, 0), (size, 2), (size, size / 4)],
        student_t: [(0, size, 1), (-2.5, size, 1)],
        gamma: [(1, size, size), (near_one, size, size), (0.75, size, size), (3, size, 0.5)],
        inv_gamma: [(2, size, 2 * size), (4, size, size)],
        beta: [(0.25, size, 3 * size), (near_one / 4, size, 3 * size), (1 / size, 0.5, size)],
        dirichlet: [(size, 2 * size, 5 * size), (0.5, 2, size)],
        poisson: [(size, size), (size, size * near_one), (size, 1.1875 * size), (size, 2.5)],
        poisson_log: [(size, 0.5), (size, -800)],
        binomial: [
            (0, size, 1 / size),
            (3, size, 3 / size),
            (size / 4, size, 0.25),
            (size, size, 0.5),
        ],
        binomial_logit: [
            (size / 2, size, 0),
            (size, size, 40),
            (3, size, -12),
            (size / 2, size, 800),
        ],
        neg_binomial_2: [
            (0, 7.5, size),
            (7, 7.5, size),
            (7, 2.0**-100, size),
            (size, size, 2.5),
            (size, size * near_one, size),
        ],
        neg_binomial: [(7, size, size / 8)],
    }


def generate_grid_cases():
    """Returns every combination of extreme and ordinary arguments."""
    grid = itertools.product
    outcomes = [(n, trials) for n, trials in grid(COUNTS, COUNTS) if n <= trials]
    log_terms = [-1000, -1, -(2.0**-119), 0, 2.0**-24, 0.5, 40, 1000]
    tail_points = [(1 + 4 * z, 1, 4) for z in (-1000, -35, -2.5, 0, 0.5, 12.5, 35, 1000)]
    tail_points += [(z * sigma, 0, sigma) for z, sigma in grid((-100, 2.5), SCALES)]
    return {
        lgamma: grid(SHAPES),
        log_factorial: grid(COUNTS),
        lbeta: grid(SHAPES, SHAPES),
        lchoose: [(trials, n) for n, trials in outcomes],
        logit: grid(PROBABILITIES),
        log1m: grid(PROBABILITIES),
        inv_logit: grid(REALS),
        log_inv_logit: grid(REALS),
        log1p_exp: grid(REALS),
        log1m_exp: [(-x,) for x in MAGNITUDES],
        log_sum_exp: itertools.combinations_with_replacement(log_terms, 2),
        log_diff_exp: itertools.combinations(reversed(log_terms), 2),
        log_mix: grid(PROBABILITIES, (-1000, 0), (-1000, 0.5)),
        Phi: grid(REALS),
        log_Phi: grid(REALS),
        normal_lcdf: tail_points,
        normal_lccdf: tail_points,
        normal: grid(DISTANCES, (0, 1), SCALES),
        lognormal: grid(SCALES, (0, -1000), SCALES),
        student_t: grid(DISTANCES, SHAPES, SCALES),
        cauchy: grid(DISTANCES, (0, 1), SCALES),
        double_exponential: grid(DISTANCES, (0, 1), SCALES),
        uniform: [(0, -a, b) for a, b in grid(SCALES, SCALES)],
        exponential: grid(SCALES, SCALES),
        gamma: grid(SCALES, SHAPES, [*SCALES, 1.375 * 2.0**-75]),
        inv_gamma: grid(SCALES, SHAPES, SCALES),
        beta: grid(PROBABILITIES, SHAPES, SHAPES),
        dirichlet: grid(SCALES, SCALES, SHAPES),
        poisson: grid(COUNTS, SHAPES),
        poisson_log: grid(COUNTS, LOG_ODDS),
        bernoulli: grid((0, 1), PROBABILITIES),
        bernoulli_logit: grid((0, 1), LOG_ODDS),
        binomial: [(*outcome, p) for outcome, p in grid(outcomes, PROBABILITIES)],
        binomial_logit: [(*outcome, x) for outcome, x in grid(outcomes, LOG_ODDS)],
        neg_binomial_2: grid(COUNTS, [*SCALES, 2.0**54], SHAPES),
        neg_binomial: grid(COUNTS, SHAPES, SCALES),
    }


def compute_sensitivity(function, arguments):
    """Returns |z df/dz| for the functions of a normal z score, which is divided by sqrt(2)."""
    if function not in (Phi, log_Phi, normal_lcdf, normal_lccdf):
        return 0
    y, mu, sigma = arguments if len(arguments) == 3 else (*arguments, 0, 1)
    z = (mu - y if function is normal_lccdf else y - mu) / sigma
    return abs(z) * mpmath.npdf(z) / (1 if function is Phi else ncdf(z))


def format_row(function, case):
    """Returns a row of the file, or None if the value overflows f64."""
    arguments = [mpf(x) for x in case]
    value = function(*arguments)
    if abs(value) > 2.0**1020:
        return None
    sensitivity = f"{float(compute_sensitivity(function, arguments)):.2g}"
    return ",".join([function.__name__, repr(float(value)), sensitivity, *map(repr, case)])


def main():
    rows = [
        row
        for case_table in (*map(generate_large_cases, EXPONENTS), generate_grid_cases())
        for function, cases in case_table.items()
        for case in cases
        if (row := format_row(function, case))
    ]
    Path(__file__).with_name("reference_values.csv").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
