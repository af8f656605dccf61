// The layout that a model has in every group of rows.
#pragma once

#include <map>
#include <string>

#include "host/model/layout.hpp"

namespace hastings {

/// Maps the index of each group whose data is invalid for the model to the error message.
using GroupErrors = std::map<std::size_t, std::string>;

/// Returns the layout that all valid groups share, and adds the invalid groups to `errors`. Throws
/// InputError if no group is valid, or if two layouts differ.
Layout discover_common_layout(const kernels::HostCode& code, const Groups& groups, int thread_count,
                              GroupErrors& errors);

}  // namespace hastings
