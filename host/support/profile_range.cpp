#include "host/support/profile_range.hpp"

#ifdef HASTINGS_WITH_CUDA
#include <nvtx3/nvToolsExt.h>
#endif

namespace hastings {

ProfileRange::ProfileRange([[maybe_unused]] const char* name, double* total_seconds)
    : total_seconds_(total_seconds) {
#ifdef HASTINGS_WITH_CUDA
  nvtxRangePushA(name);
#endif
}

ProfileRange::~ProfileRange() {
  if (total_seconds_ != nullptr) *total_seconds_ += get_seconds_since(start_);
#ifdef HASTINGS_WITH_CUDA
  nvtxRangePop();
#endif
}

}  // namespace hastings
