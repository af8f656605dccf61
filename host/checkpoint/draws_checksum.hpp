// The checksum of draws.store.
#pragma once

#include "host/checkpoint/random_access_file.hpp"

namespace hastings {

/// Returns the checksum of `values`, which are at the positions from `first` on. The checksums of
/// parts sum to that of the file, so any process may write any part.
u64 compute_checksum(u64 first, std::span<const double> values);

/// Returns the checksum of the first `count` doubles of `file`.
u64 compute_checksum(const RandomAccessFile& file, u64 count);

}  // namespace hastings
