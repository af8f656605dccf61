// The resource limits of this process's Linux control groups, version 2 or version 1.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/support/process_group.hpp"

namespace hastings {

struct CgroupLimit {
  double value;
  /// Identifies the cgroup among those of all machines. Its processes share `value`.
  std::string cgroup_id;
};

/// The limits of the process's cgroups and of their visible ancestors. All of them apply.
struct CgroupLimits {
  std::vector<CgroupLimit> memory_bytes;
  std::vector<CgroupLimit> cpu_counts;  ///< CPU quotas, which may be fractional, and cpuset sizes.
};

/// Reads `proc/self` and the cgroup mounts under `root`. A file that is missing, unreadable or not
/// numeric sets no limit.
CgroupLimits read_cgroup_limits(const std::filesystem::path& root = "/");

/// Divides each of `limits` among the `processes` in its cgroup, and returns the smallest quotient,
/// or infinity if there is no limit. This is a collective operation.
double get_limit_per_process(const std::vector<CgroupLimit>& limits, const ProcessGroup& processes);

}  // namespace hastings
