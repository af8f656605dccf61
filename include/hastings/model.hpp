// Includes the API of a model file: domains, maths functions and distributions. See docs/models.md.
#pragma once

#include <hastings/math/distributions.hpp>
#include <hastings/math/domains.hpp>
#include <hastings/math/numerics.hpp>

namespace hastings {

/// The type of a parameter's value in the model context `Context`.
/// Example: `real<decltype(m)> sum = 0;`.
template <class Context>
using real = typename math::RemoveCvref<Context>::Type::Real;

}  // namespace hastings
