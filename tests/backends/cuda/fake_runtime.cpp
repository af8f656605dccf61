#include "tests/backends/cuda/fake_runtime.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <vector>

#include "tests/backends/cuda/kernel_shim.hpp"

#include <hastings/kernels/cuda/step_entry.hpp>

#include "host/compile/cache.hpp"
#include "host/compile/gpu_compiler.hpp"
#include "host/sampler/finite/finite_kernels.cu"
#include "host/support/hash.hpp"
#include "host/support/process.hpp"
#include "tests/source_path.hpp"

ThreadCoordinate blockIdx, blockDim, threadIdx;

namespace hastings {

fake_cuda::RuntimeState& fake_cuda::get_state() {
  static RuntimeState state;
  return state;
}

// The host compiler replaces NVRTC, and builds the same source with AddressSanitizer.
std::string get_gpu_compiler_identity() { return "host"; }

Cubin compile_for_gpu(const std::filesystem::path& source, const std::filesystem::path& model,
                      int /*architecture*/, Precision /*precision*/) {
  const TemporaryDirectory build_directory;
  const ProcessResult compilation =
      run_program({"g++", "-std=c++20", "-Og", "-fsanitize=address", "-fPIC", "-shared",
                   "-fvisibility=hidden", "-isystem", get_header_directory(), "-include",
                   tests::get_source_path("tests/backends/cuda/kernel_shim.hpp"), "-include", model,
                   "-x", "c++", source, "-o", build_directory / "kernel.so"});
  if (compilation.status != 0) throw SystemError(compilation.output);
  return {read_file(build_directory / "kernel.so").value(), ""};
}

}  // namespace hastings

using hastings::fake_cuda::get_state;

namespace {

/// Device-to-host copies are deferred until their stream is synchronized, the latest a GPU allows.
std::map<cudaStream_t, std::vector<std::function<void()>>> pending_downloads;

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) { return device == 0 ? cudaSuccess : cudaErrorInvalidDevice; }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int /*device*/) {
  std::strcpy(prop->name, "fake GPU");
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int /*device*/) {
  const std::map<cudaDeviceAttr, int> attributes{
      {cudaDevAttrComputeCapabilityMajor, 9},
      {cudaDevAttrMultiProcessorCount, 1},
      {cudaDevAttrMaxThreadsPerMultiProcessor, get_state().resident_thread_count}};
  *value = attributes.contains(attr) ? attributes.at(attr) : 0;
  return cudaSuccess;
}

cudaError_t cudaGetLastError() { return cudaSuccess; }

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? "out of memory" : "fake runtime error";
}

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  if (get_state().allocations_until_failure-- == 0) return cudaErrorMemoryAllocation;
  constexpr std::size_t alignment = 256;
  if (posix_memalign(devPtr, alignment, size) != 0) return cudaErrorMemoryAllocation;
  // Device memory is uninitialized. This pattern reads as NaN in both precisions.
  std::memset(*devPtr, 0xff, size);
  ++get_state().live_allocation_count;
  return cudaSuccess;
}

cudaError_t cudaFree(void* devPtr) {
  std::free(devPtr);
  --get_state().live_allocation_count;
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** ptr, size_t size) { return cudaMalloc(ptr, size); }
cudaError_t cudaFreeHost(void* ptr) { return cudaFree(ptr); }

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  if (kind == cudaMemcpyDeviceToHost) {
    pending_downloads[stream].emplace_back([=] { std::memcpy(dst, src, count); });
    return cudaSuccess;
  }
  if (pending_downloads.size() > pending_downloads.count(stream))
    ++get_state().overlapping_upload_count;
  std::memcpy(dst, src, count);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t /*stream*/) {
  std::memset(devPtr, value, count);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned /*flags*/) {
  return cudaMalloc(reinterpret_cast<void**>(pStream), 1);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return cudaFree(stream); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  for (const auto& download : pending_downloads[stream]) download();
  pending_downloads.erase(stream);
  return cudaSuccess;
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* fileName,
                                    cudaJitOption* /*jitOptions*/, void** /*jitOptionsValues*/,
                                    unsigned /*numJitOptions*/,
                                    cudaLibraryOption* /*libraryOptions*/,
                                    void** /*libraryOptionValues*/,
                                    unsigned /*numLibraryOptions*/) {
  *library = static_cast<cudaLibrary_t>(dlopen(fileName, RTLD_NOW | RTLD_NODELETE));
  return *library != nullptr ? cudaSuccess : cudaErrorInvalidKernelImage;
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* pKernel, cudaLibrary_t library, const char* name) {
  *pKernel = static_cast<cudaKernel_t>(dlsym(library, name));
  return *pKernel != nullptr ? cudaSuccess : cudaErrorSymbolNotFound;
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return dlclose(library) == 0 ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaLaunchKernel(const void* func, dim3 grid, dim3 block, void** args,
                             size_t /*sharedMem*/, cudaStream_t stream) {
  constexpr unsigned max_threads_per_block = 1024;
  if (grid.x == 0 || block.x == 0 || block.x > max_threads_per_block)
    return cudaErrorInvalidConfiguration;
  ++get_state().launch_count;
  get_state().last_stream = stream;
  if (get_state().skips_kernels) return cudaSuccess;
  // Launch<float> and Launch<double> differ only in their pointee types.
  using Launch = hastings::kernels::Launch<double>;
  const auto kernel = reinterpret_cast<void (*)(Launch)>(const_cast<void*>(func));
  blockDim.x = block.x;
  // Reverse order exposes code that depends on the order of threads.
  for (blockIdx.x = grid.x; blockIdx.x-- > 0;) {
    for (threadIdx.x = block.x; threadIdx.x-- > 0;) kernel(*static_cast<Launch*>(args[0]));
  }
  return cudaSuccess;
}

}  // extern "C"
