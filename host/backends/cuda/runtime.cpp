#include "host/backends/cuda/runtime.hpp"

#include <format>

#include "host/backends/engine.hpp"

namespace hastings {
namespace gpu {

void check_status(cudaError_t status, const char* operation) {
  if (status == cudaSuccess) return;
  // An error that is not cleared would fail the next call to Thrust.
  static_cast<void>(cudaGetLastError());
  const char* advice = status == cudaErrorMemoryAllocation ? "; use fewer chains"
                       : status == cudaErrorLaunchTimeout
                           ? "; one step exceeds the display driver's timeout, so use fewer chains"
                           : "";
  throw DeviceError(
      std::format("CUDA failed while {}: {}{}", operation, cudaGetErrorString(status), advice));
}

void* DeviceBuffer::reserve_bytes(std::size_t size) {
  if (size > capacity_) {
    memory_.reset();
    capacity_ = 0;
    void* memory = nullptr;
    check_status(cudaMalloc(&memory, size), "allocating device memory");
    memory_.reset(memory);
    capacity_ = size;
  }
  return memory_.get();
}

int get_device_count() {
  // With no driver, the call leaves the count unwritten.
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver || status == cudaErrorStubLibrary) {
    throw DeviceError(
        std::format("there is no NVIDIA driver for CUDA {}; install one, or use --backend cpu",
                    CUDART_VERSION / 1000));
  }
  if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0))
    throw DeviceError("there is no NVIDIA GPU; use --backend cpu");
  check_status(status, "counting GPUs");
  return count;
}

static int get_attribute(int device, cudaDeviceAttr attribute) {
  int value = 0;
  check_status(cudaDeviceGetAttribute(&value, attribute, device), "querying the GPU");
  return value;
}

int get_architecture(int device) {
  return 10 * get_attribute(device, cudaDevAttrComputeCapabilityMajor) +
         get_attribute(device, cudaDevAttrComputeCapabilityMinor);
}

int get_max_resident_threads(int device) {
  return get_attribute(device, cudaDevAttrMultiProcessorCount) *
         get_attribute(device, cudaDevAttrMaxThreadsPerMultiProcessor);
}

}  // namespace gpu

std::vector<Device> list_cuda_devices() {
  std::vector<Device> devices;
  try {
    for (int device = 0; device < gpu::get_device_count(); ++device) {
      cudaDeviceProp properties{};
      gpu::check_status(cudaGetDeviceProperties(&properties, device), "querying the GPU");
      const int f32_to_f64_ratio =
          gpu::get_attribute(device, cudaDevAttrSingleToDoublePrecisionPerfRatio);
      devices.push_back(
          {Backend::cuda,
           std::format("{}, sm_{}, {} multiprocessors, {:.0f} GiB, f64 at 1/{} the rate of f32",
                       properties.name, gpu::get_architecture(device),
                       properties.multiProcessorCount, properties.totalGlobalMem * 0x1p-30,
                       f32_to_f64_ratio),
           true});
    }
  } catch (const DeviceError& error) {
    devices.push_back({Backend::cuda, error.what(), false});
  }
  return devices;
}

}  // namespace hastings
