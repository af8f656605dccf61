// Partitions each task's chains among processes, by their global index.
#pragma once

#include <hastings/communicator.hpp>

#include "host/backends/engine.hpp"

namespace hastings {

/// Each process advances its partition with `local`. All processes then exchange the counts, the
/// histograms and `Task::global_draws`, and before any decision also the chains' states and
/// moments. So every process makes the decisions that a single process would.
std::unique_ptr<Engine> make_sharded_engine(std::unique_ptr<Engine> local, const Layout& layout,
                                            Communicator& communicator);

}  // namespace hastings
