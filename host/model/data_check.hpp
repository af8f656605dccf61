// Finds data that makes a model's log density invalid at every value of its parameters.
#pragma once

#include "host/model/layout.hpp"

namespace hastings {

/// Throws InputError, naming the array, the row and the value, if the log density is not finite at
/// any test point and one argument of a distribution or one element, infinite or 0, is the cause. A
/// fractional count makes its log mass NaN for this purpose.
void check_data(const kernels::HostCode& code, const Layout& layout, const Data& data);

/// Returns the number of arithmetic operations in one evaluation. Those on built-in types are not
/// counted.
double count_operations(const kernels::HostCode& code, const Layout& layout, const Data& data);

}  // namespace hastings
