// Memory through which host arrays reach a kernel.
#pragma once

#include <cstddef>
#include <memory>
#include <ranges>

namespace hastings {

class StagingArea {
 public:
  /// Copies `values`, converted to U, and returns the address at which a kernel reads the copy. The
  /// address is null if `values` is empty, and the host must not dereference it.
  template <class U, std::ranges::sized_range Values>
  U* stage_input(const Values& values) {
    const auto [host, device] = allocate<U>(values.size());
    if (host != nullptr) std::uninitialized_copy(values.begin(), values.end(), host);
    return device;
  }

 protected:
  /// The two addresses of one allocation. Both are null if it is empty, or is only being measured.
  template <class U>
  struct Allocation {
    U* host = nullptr;
    U* device = nullptr;
  };

  ~StagingArea() = default;

  template <class U>
  Allocation<U> allocate(std::size_t count) {
    if (count == 0) return {};
    const auto [host, device] = allocate_bytes(count * sizeof(U));
    return {static_cast<U*>(host), static_cast<U*>(device)};
  }

 private:
  virtual Allocation<void> allocate_bytes(std::size_t size) = 0;
};

}  // namespace hastings
