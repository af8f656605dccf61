// Reduces the number of system calls for adjacent rows.
#pragma once

#include <span>

#include "host/support/types.hpp"

namespace hastings {

/// Merges spans that are contiguous both in the file and in memory into one transfer.
template <class Value, class Transfer>
class Coalescer {
 public:
  explicit Coalescer(Transfer transfer) : transfer_(transfer) {}

  void add(u64 position, std::span<Value> values) {
    if (position == position_ + pending_.size() &&
        values.data() == pending_.data() + pending_.size()) {
      pending_ = {pending_.data(), pending_.size() + values.size()};
      return;
    }
    finish();
    position_ = position;
    pending_ = values;
  }

  void finish() const { transfer_(position_, pending_); }

 private:
  Transfer transfer_;
  u64 position_ = 0;
  std::span<Value> pending_;
};

}  // namespace hastings
