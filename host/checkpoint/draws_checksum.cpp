#include "host/checkpoint/draws_checksum.hpp"

#include <bit>
#include <vector>

namespace hastings {

u64 compute_checksum(u64 first, std::span<const double> values) {
  u64 sum = 0;
  for (const double value : values) {
    const u64 mixed =
        (std::bit_cast<u64>(value) ^ (++first * 0x9e3779b97f4a7c15ULL)) * 0xbf58476d1ce4e5b9ULL;
    sum += mixed ^ (mixed >> 32);
  }
  return sum;
}

u64 compute_checksum(const RandomAccessFile& file, u64 count) {
  std::vector<double> buffer(1 << 16);
  u64 sum = 0;
  for (u64 first = 0; first < count; first += buffer.size()) {
    const auto part = std::span(buffer).first(std::min<u64>(buffer.size(), count - first));
    file.read(first * sizeof(double), std::as_writable_bytes(part));
    sum += compute_checksum(first, part);
  }
  return sum;
}

}  // namespace hastings
