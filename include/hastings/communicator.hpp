// The collective operations that distribute a run over several processes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hastings {

/// Every process makes the same calls in the same order.
class Communicator {
 public:
  Communicator() = default;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  virtual ~Communicator() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  /// Returns the rank among the processes on this machine, which selects the GPU.
  [[nodiscard]] virtual int local_rank() const = 0;
  [[nodiscard]] virtual int local_size() const = 0;

  /// An all-gather: returns the `local_bytes` of every process, indexed by rank.
  virtual std::vector<std::string> gather(std::string_view local_bytes) = 0;
  /// An all-reduce: replaces each of `values` by its sum over all processes.
  virtual void sum(std::span<std::uint64_t> values) = 0;
};

}  // namespace hastings
