// The square matrices of proposal parameters.
#pragma once

#include <hastings/math/qualifiers.hpp>

namespace hastings::kernels {

/// Checkpoints store these values.
enum class MatrixShape { diagonal, lower, dense };

/// A square matrix, stored as its diagonal or in row-major order.
template <class T>
struct MatrixView {
  /// Returns element `i` of the product of the matrix and `v`.
  /// Without `may_be_dense`, no code is generated for the upper triangle.
  template <bool may_be_dense = true, class Vector>
  [[nodiscard]] HASTINGS_INLINE auto multiply_row(int i, const Vector& v) const {
    if (shape == MatrixShape::diagonal) return v[i] * data[i];
    const T* row = data + i * v.size();
    auto sum = v[0] * row[0];
    HASTINGS_UNROLL
    for (int j = 1; j <= i; ++j) sum += v[j] * row[j];
    if (may_be_dense && shape == MatrixShape::dense) {
      HASTINGS_UNROLL
      for (int j = i + 1; j < v.size(); ++j) sum += v[j] * row[j];
    }
    return sum;
  }

  /// Calls `visit(i, element)` for each element of the product of the matrix and `v`, in order.
  /// It selects the diagonal case once, not in each row.
  template <bool may_be_dense = true, class Vector, class Visit>
  HASTINGS_INLINE void for_each_product(const Vector& v, const Visit& visit) const {
    if (shape == MatrixShape::diagonal) {
      HASTINGS_UNROLL
      for (int i = 0; i < v.size(); ++i) visit(i, v[i] * data[i]);
    } else {
      HASTINGS_UNROLL
      for (int i = 0; i < v.size(); ++i) visit(i, multiply_row<may_be_dense>(i, v));
    }
  }

  const T* data = nullptr;
  MatrixShape shape = MatrixShape::diagonal;
};

}  // namespace hastings::kernels
