// The processes that take part in a run. Without a communicator there is one.
#pragma once

#include <cstring>
#include <hastings/communicator.hpp>
#include <memory>
#include <type_traits>

#include "host/support/hash.hpp"

namespace hastings {

/// Every process must call the collective operations in the same order.
class ProcessGroup {
 public:
  explicit ProcessGroup(std::shared_ptr<Communicator> communicator)
      : communicator_(std::move(communicator)) {}

  [[nodiscard]] int rank() const { return communicator_ ? communicator_->rank() : 0; }
  [[nodiscard]] int size() const { return communicator_ ? communicator_->size() : 1; }
  [[nodiscard]] int local_size() const { return communicator_ ? communicator_->local_size() : 1; }
  [[nodiscard]] bool is_root() const { return rank() == 0; }

  /// Returns every process's `bytes`, indexed by rank.
  [[nodiscard]] std::vector<std::string> gather_bytes(std::string bytes) const {
    return communicator_ ? communicator_->gather(bytes) : std::vector{std::move(bytes)};
  }

  /// Returns every process's `value`, indexed by rank.
  template <class Value>
    requires std::is_trivially_copyable_v<Value>
  [[nodiscard]] std::vector<Value> gather_values(const Value& value) const {
    std::vector<Value> values;
    for (const std::string& bytes : gather_bytes(std::string(view_as_chars(std::span(&value, 1)))))
      std::memcpy(&values.emplace_back(), bytes.data(), sizeof(Value));
    return values;
  }

  void barrier() const { static_cast<void>(gather_bytes({})); }

  /// Calls `action` on one process at a time.
  template <class Action>
  void run_in_rank_order(const Action& action) const {
    for (int active_rank = 0; active_rank < size(); ++active_rank) {
      if (active_rank == rank()) action();
      barrier();
    }
  }

 private:
  std::shared_ptr<Communicator> communicator_;
};

}  // namespace hastings
