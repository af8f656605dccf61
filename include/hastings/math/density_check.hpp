// Passes the arguments of a distribution to the host's inspection, which finds invalid data.
#pragma once

#include <hastings/math/scalar.hpp>

namespace hastings::math {

#ifndef __CUDA_ARCH__
template <class A>
HASTINGS_INLINE DensityArgument describe_argument(A a) {
  if constexpr (requires { a.source; }) {
    return {a.exact, true, true, a.source};
  } else {
    return {get_raw_value<double>(a), Uniform<A>, Uniform<A> && Number<A>, nullptr};
  }
}
#endif

/// Returns `log_density`. `signature` gives each of `arguments` a constraint and a name, as in
/// "poisson_lpmf(count n, positive rate)"; host/model/density_signature.cpp lists the constraints.
/// The first `count_arity` arguments must be integers. The other constraints only explain a
/// `log_density` that is not finite, so they exclude the boundary of a support.
template <int count_arity = 0, class Real, class... Arguments>
HASTINGS_INLINE Real check_density([[maybe_unused]] const char* signature, Real log_density,
                                   [[maybe_unused]] Arguments... arguments) {
#ifndef __CUDA_ARCH__
  if constexpr (checks_every_density || (Checked<Arguments> || ...)) {
    const double values[] = {get_raw_value<double>(arguments)...};
    const double value = get_raw_value<double>(log_density);
    bool is_valid = __builtin_fabs(value) < infinity;
    for (int i = 0; i != count_arity; ++i) is_valid &= values[i] == __builtin_floor(values[i]);
    // There is no handler during static initialisation.
    if (!is_valid && check_state.handler != nullptr) [[unlikely]] {
      const DensityArgument descriptions[] = {describe_argument(arguments)...};
      return Real(check_state.handler->handle_invalid_density(signature, descriptions, value));
    }
  }
#endif
  return log_density;
}

}  // namespace hastings::math
