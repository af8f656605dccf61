// Scratch vectors for the step and its proposal.
#pragma once

#include <hastings/kernels/random/counter_rng.hpp>

namespace hastings::kernels {

/// Allocates vectors of `dimension` elements from two buffers, one in the state's precision and one
/// in single precision. A nonzero `fixed_size` is the dimension, and lets a GPU use registers.
template <class Real, int fixed_size = 0>
class Workspace {
  using T = typename Real::Value;

 public:
  using Vector = StridedSpan<Real, T, fixed_size>;
  using NoiseVector = StridedSpan<Noise<Real>, float, fixed_size>;

  HASTINGS_INLINE Workspace(T* values, float* noise, long long stride, int dimension)
      : values_(values), noise_(noise), stride_(stride), dimension_(dimension) {}

  HASTINGS_INLINE Vector allocate_vector() { return allocate<Real>(values_); }
  HASTINGS_INLINE NoiseVector allocate_noise_vector() { return allocate<Noise<Real>>(noise_); }

 private:
  template <class Element, class U>
  HASTINGS_INLINE StridedSpan<Element, U, fixed_size> allocate(U*& next) {
    next += stride_ * dimension_;
    return {next - stride_ * dimension_, stride_, dimension_};
  }

  T* values_;
  float* noise_;
  long long stride_;
  int dimension_;
};

}  // namespace hastings::kernels
