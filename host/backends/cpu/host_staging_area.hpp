// The staging area of kernels that run on the host.
#pragma once

#include <memory_resource>

#include "host/state/staging_area.hpp"

namespace hastings {

/// Staged arrays live as long as this object.
class HostStagingArea final : public StagingArea {
  Allocation<void> allocate_bytes(std::size_t size) override {
    void* memory = resource_.allocate(size);
    return {memory, memory};
  }

  std::pmr::monotonic_buffer_resource resource_;
};

}  // namespace hastings
