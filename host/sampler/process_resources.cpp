#include "host/sampler/process_resources.hpp"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <thread>

namespace hastings {

ProcessResources get_process_resources(const ProcessGroup& processes, const CgroupLimits& limits) {
  const int core_count =
      static_cast<int>(std::thread::hardware_concurrency()) / processes.local_size();
  // A fractional quota is rounded up, because fewer threads could not use all of it.
  const double cpu_limit = std::ceil(get_limit_per_process(limits.cpu_counts, processes));
  const double installed_bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return {std::clamp(static_cast<int>(std::fmin(core_count, cpu_limit)), 1, omp_get_max_threads()),
          std::min(installed_bytes / processes.local_size(),
                   get_limit_per_process(limits.memory_bytes, processes))};
}

}  // namespace hastings
