// Periodic coordinates in proposals.
#pragma once

#include <hastings/math/functions.hpp>

namespace hastings::kernels {

/// Wraps each periodic coordinate of `x` to within pi of its centre. `periodic_centres` is NaN for
/// other coordinates, and null if no coordinate is periodic.
template <class Vector, class T>
HASTINGS_INLINE void wrap_periodic_coordinates(const Vector& x, const T* periodic_centres) {
  if (periodic_centres == nullptr) return;
  HASTINGS_UNROLL
  for (int i = 0; i < x.size(); ++i) {
    if (isnan(periodic_centres[i])) continue;
    x.set(i, x[i] - 2 * pi * floor((x[i] - periodic_centres[i]) * (0.5 / pi) + 0.5));
  }
}

}  // namespace hastings::kernels
