// A fake CUDA runtime, which runs a kernel's threads sequentially on the host.
#pragma once

#include <vector_types.h>

namespace hastings::fake_cuda {

/// The counters that tests inspect, and the settings through which they inject faults.
struct RuntimeState {
  int live_allocation_count = 0;
  int resident_thread_count = 1024;  ///< Small, so that many tests launch several batches.
  int overlapping_upload_count = 0;  ///< Queued while another stream had pending downloads.
  int launch_count = 0;
  int allocations_until_failure = -1;  ///< Negative disables the failure.
  bool skips_kernels = false;  ///< Simulates the empty kernel of a model without HASTINGS_FN.
  const void* last_stream = nullptr;
};

RuntimeState& get_state();

}  // namespace hastings::fake_cuda
