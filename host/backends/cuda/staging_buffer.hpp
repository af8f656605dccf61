// Packs many small arrays into pinned memory, so that they cross the bus in one copy each way.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "host/backends/cuda/runtime.hpp"
#include "host/state/staging_area.hpp"

namespace hastings::gpu {

class StagingBuffer final : public StagingArea {
 public:
  /// Calls `fill` twice, to measure its arrays and then to copy them, and enqueues the upload.
  template <class Fill>
  void fill_and_upload(cudaStream_t stream, const Fill& fill) {
    begin_measuring();
    fill();
    begin_copying();
    fill();
    enqueue_upload(stream);
  }

  /// Like `stage_input`, for `row_count` rows of `length` elements, each zero-padded to `pitch`.
  template <class U>
  U* stage_padded_rows(const U* values, std::size_t row_count, std::size_t length,
                       std::size_t pitch) {
    const auto [host, device] = allocate<U>(row_count * pitch);
    for (std::size_t row = 0; host != nullptr && row < row_count; ++row) {
      std::uninitialized_copy_n(values + row * length, length, host + row * pitch);
      std::uninitialized_fill_n(host + row * pitch + length, pitch - length, U{});
    }
    return device;
  }

  /// Like `stage_input`, and `copy_back` overwrites `values` with the device's changes.
  template <class U>
  U* stage_in_out(std::vector<U>& values) {
    return stage_columns_in_out(values, values.size(), 0, values.size());
  }

  /// Like `stage_in_out`, for `count` columns from `first` of rows with `length` elements.
  template <class U>
  U* stage_columns_in_out(std::vector<U>& values, std::size_t length, std::size_t first,
                          std::size_t count) {
    const std::size_t row_count = values.size() / length;
    const auto [host, device] = allocate<U>(row_count * count);
    if (host == nullptr) return nullptr;
    for (std::size_t row = 0; row < row_count; ++row)
      std::uninitialized_copy_n(&values[row * length + first], count, host + row * count);
    pending_copies_.emplace_back([=, &values] {
      for (std::size_t row = 0; row < row_count; ++row)
        std::copy_n(host + row * count, count, &values[row * length + first]);
    });
    return device;
  }

  /// Stages zeroed counters, which `copy_back` adds to `totals`.
  template <class U>
  U* stage_counters(std::vector<U>& totals) {
    const auto [host, device] = allocate<U>(totals.size());
    if (host == nullptr) return nullptr;
    std::uninitialized_fill_n(host, totals.size(), U{});
    pending_copies_.emplace_back([&totals, host] {
      std::transform(totals.begin(), totals.end(), host, totals.begin(), std::plus());
    });
    return device;
  }

  void enqueue_download(cudaStream_t stream);
  /// Waits for `stream`, and copies the downloaded outputs to their vectors.
  void copy_back(cudaStream_t stream);

 private:
  Allocation<void> allocate_bytes(std::size_t size) override;
  void begin_measuring();
  void begin_copying();
  void enqueue_upload(cudaStream_t stream);

  UniqueHandle<void*, cudaFreeHost> host_;
  std::size_t host_capacity_ = 0;
  DeviceBuffer device_buffer_;
  std::byte* device_ = nullptr;
  std::size_t size_ = 0;
  bool is_measuring_ = true;
  std::vector<std::function<void()>> pending_copies_;
};

}  // namespace hastings::gpu
