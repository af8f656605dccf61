#include "host/backends/cuda/staging_buffer.hpp"

#include "host/support/profile_range.hpp"

namespace hastings::gpu {

StagingBuffer::Allocation<void> StagingBuffer::allocate_bytes(std::size_t size) {
  constexpr std::size_t alignment = 128;
  const std::size_t offset = (size_ + alignment - 1) / alignment * alignment;
  size_ = offset + size;
  if (is_measuring_) return {};
  return {static_cast<std::byte*>(host_.get()) + offset, device_ + offset};
}

void StagingBuffer::begin_measuring() {
  size_ = 0;
  is_measuring_ = true;
  pending_copies_.clear();
}

void StagingBuffer::begin_copying() {
  if (size_ > host_capacity_) {
    // Pinning is slow, so the capacity grows geometrically.
    const std::size_t capacity = size_ + size_ / 2;
    host_.reset();
    host_capacity_ = 0;
    void* memory = nullptr;
    check_status(cudaMallocHost(&memory, capacity), "pinning host memory");
    host_.reset(memory);
    host_capacity_ = capacity;
  }
  device_ = device_buffer_.reserve<std::byte>(host_capacity_);
  size_ = 0;
  is_measuring_ = false;
}

void StagingBuffer::enqueue_upload(cudaStream_t stream) {
  const ProfileRange range("upload");
  check_status(cudaMemcpyAsync(device_, host_.get(), size_, cudaMemcpyHostToDevice, stream),
               "copying to the device");
}

void StagingBuffer::enqueue_download(cudaStream_t stream) {
  const ProfileRange range("download");
  check_status(cudaMemcpyAsync(host_.get(), device_, size_, cudaMemcpyDeviceToHost, stream),
               "copying from the device");
}

void StagingBuffer::copy_back(cudaStream_t stream) {
  const ProfileRange range("wait");
  check_status(cudaStreamSynchronize(stream), "running kernels");
  for (const auto& copy : pending_copies_) copy();
}

}  // namespace hastings::gpu
