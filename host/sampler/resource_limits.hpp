// Checks before a run starts that it fits in memory and on disk.
#pragma once

#include "host/sampler/session.hpp"

namespace hastings {

/// Throws InputError if the chains would not fit in memory.
void check_memory(const Session& session);

/// Throws InputError if the draws of an explicit `Options::keep` would not fit on the output's
/// disk, or without an output in memory. `written_count` draws go to draws.store, and
/// `stored_count` of them remain selected at the end.
void check_draw_storage(const Session& session, double stored_count, double written_count);

/// Returns how many groups one process samples at a time, which is at least 1.
std::size_t get_group_batch_size(const Session& session, u64 stored_draws_per_group);

}  // namespace hastings
