// The cores and the memory that one process may use.
#pragma once

#include "host/support/cgroup.hpp"

namespace hastings {

struct ProcessResources {
  int thread_count;
  double memory_bytes;
};

/// Divides the machine's cores and memory among its `processes`, within the cgroup `limits`, the
/// CPU affinity and OMP_NUM_THREADS. This is a collective operation.
ProcessResources get_process_resources(const ProcessGroup& processes,
                                       const CgroupLimits& limits = read_cgroup_limits());

}  // namespace hastings
