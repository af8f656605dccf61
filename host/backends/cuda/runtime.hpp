// Error checking, owning handles and device queries for the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <type_traits>

namespace hastings::gpu {

/// Throws DeviceError unless `status` is success. `operation` completes "CUDA failed while ...".
void check_status(cudaError_t status, const char* operation);

/// A destructor cannot report a failure; the next checked call reports the broken context.
template <auto release>
struct HandleDeleter {
  template <class Handle>
  void operator()(Handle handle) const {
    static_cast<void>(release(handle));
  }
};

template <class Handle, auto release>
using UniqueHandle = std::unique_ptr<std::remove_pointer_t<Handle>, HandleDeleter<release>>;

/// Device memory that only grows.
class DeviceBuffer {
 public:
  /// Returns space for `count` elements. Growing discards the contents.
  template <class U>
  U* reserve(std::size_t count) {
    return static_cast<U*>(reserve_bytes(count * sizeof(U)));
  }

 private:
  void* reserve_bytes(std::size_t size);

  UniqueHandle<void*, cudaFree> memory_;
  std::size_t capacity_ = 0;
};

/// Throws DeviceError, with the reason, if there is no GPU.
int get_device_count();

/// Returns the compute capability times ten.
int get_architecture(int device);

int get_max_resident_threads(int device);

}  // namespace hastings::gpu
