// The builtins of approximate_math.hpp differ between architectures. Compiling this is the test.
#include <hastings/kernels/approximate_math.hpp>

__global__ void call_approximate_functions(float* value) {
  using namespace hastings::kernels;
  const hastings::math::Scalar<float> x = *value;
  *value = approximate_quotient(approximate_exp(x), approximate_log(approximate_sqrt(x))).value;
}
