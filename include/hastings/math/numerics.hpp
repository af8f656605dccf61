// Defines small numerical routines that run inside a model, on plain arrays of its `real` type.
#pragma once

#include <hastings/math/functions.hpp>

namespace hastings {

/// Returns the sum of a[i] b[i]. Two independent accumulators make it faster than a plain loop.
template <class A, class B>
HASTINGS_INLINE auto dot(const A& a, const B& b) {
  // Using the larger size turns a size mismatch into an index error.
  const int size = max(static_cast<int>(a.size()), static_cast<int>(b.size()));
  decltype(a[0] * b[0]) even_sum{};
  decltype(a[0] * b[0]) odd_sum{};
#ifdef __CUDACC__
  HASTINGS_UNROLL
#else
#pragma GCC unroll 4
#endif
  for (int i = 0; i + 1 < size; i += 2) {
    even_sum += a[i] * b[i];
    odd_sum += a[i + 1] * b[i + 1];
  }
  if (size % 2 == 1) even_sum += a[size - 1] * b[size - 1];
  return even_sum + odd_sum;
}

/// Advances `state` from time `t` by one classical Runge-Kutta step of size `h`. `derivative(t,
/// state, rate)` must write the time derivative to `rate`, an array of the same type as `state`.
template <class Real, int n, class Time, class StepSize, class Derivative>
HASTINGS_INLINE void rk4_step(Real (&state)[n], Time t, StepSize h, const Derivative& derivative) {
  Real rate[n];
  Real stage_state[n];
  Real sum[n];
  for (int i = 0; i < n; ++i) rate[i] = sum[i] = 0;
  const auto run_stage = [&](double offset, double weight) {
    for (int i = 0; i < n; ++i)
      stage_state[i] = offset == 0 ? state[i] : state[i] + offset * h * rate[i];
    derivative(t + offset * h, stage_state, rate);
    for (int i = 0; i < n; ++i) sum[i] += weight * rate[i];
  };
  run_stage(0, 1);
  run_stage(0.5, 2);
  run_stage(0.5, 2);
  run_stage(1, 1);
  for (int i = 0; i < n; ++i) state[i] += h * (1.0 / 6) * sum[i];
}

/// Overwrites the lower triangle of the first `size` rows of `matrix` with its Cholesky factor, and
/// reads no other element. If the matrix is not positive definite, the factor contains NaN, so the
/// proposal is rejected.
template <class Real, int n>
HASTINGS_INLINE void cholesky(Real (&matrix)[n][n], int size = n) {
  if (size > n) {
    matrix[0][0] = not_a_number;
    return;
  }
  // Built-in types cannot count their own operations.
  HASTINGS_ON_HOST(if constexpr (math::Builtin<Real>) {
    math::check_state.operation_count += math::u64(size) * size * size / 3;
  })
  for (int j = 0; j < size; ++j) {
    Real inverse_pivot = 0;
    for (int i = j; i < size; ++i) {
      Real residual = matrix[i][j];
      for (int k = 0; k < j; ++k) residual -= matrix[i][k] * matrix[j][k];
      if (i == j) inverse_pivot = 1 / sqrt(residual);
      matrix[i][j] = residual * inverse_pivot;
    }
  }
}

}  // namespace hastings
