// Integer types, numeric constants and index ranges that every layer uses.
#pragma once

#include <algorithm>
#include <cstddef>
#include <hastings/math/scalar.hpp>

namespace hastings {

using math::u32;
using math::u64;

struct Range {
  std::size_t first = 0;
  std::size_t count = 0;
};

constexpr int round_up(int count, int multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

/// Splits `count` items into `part_count` contiguous ranges whose boundaries are multiples of
/// `alignment`, and returns range `part_index`.
constexpr Range partition_range(std::size_t count, std::size_t alignment, int part_index,
                                int part_count) {
  const std::size_t unit_count = (count + alignment - 1) / alignment;
  const auto get_boundary = [&](int index) {
    return std::min(count, (unit_count * index + part_count - 1) / part_count * alignment);
  };
  return {get_boundary(part_index), get_boundary(part_index + 1) - get_boundary(part_index)};
}

}  // namespace hastings
