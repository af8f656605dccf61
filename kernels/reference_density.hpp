// Tempering needs a proper density at beta = 0. If the prior is improper, a wide Gaussian is moved
// from the likelihood to the prior, which leaves the posterior at beta = 1 unchanged.
#pragma once

#include <hastings/kernels/model/binding.hpp>

namespace hastings::kernels {

template <class T>
struct ReferenceDensity {
  template <class Real, class Vector>
  [[nodiscard]] HASTINGS_INLINE Density<Real> apply_to(const Density<Real>& density,
                                                       const Vector& x) const {
    if (parameters == nullptr) return density;
    Real log_reference = 0;
    HASTINGS_UNROLL
    for (int i = 0; i < static_cast<int>(x.size()); ++i) {
      const Real z = (x[i] - parameters[2 * i]) * parameters[2 * i + 1];
      log_reference -= 0.5 * z * z;
    }
    return {density.prior + log_reference, density.likelihood - log_reference};
  }

  /// The mean and the inverse sd of each coordinate in turn, or null if there is no reference.
  const T* parameters = nullptr;
};

}  // namespace hastings::kernels
