// Distributes a run over MPI processes. Link `hastings::mpi`. See docs/mpi.md.
#pragma once

#include <mpi.h>

#include <hastings/communicator.hpp>
#include <memory>

namespace hastings {

/// Returns a value for `Options::communicator`. The caller initialises and finalises MPI, and
/// should call `MPI_Abort` if the library throws, because other ranks may be blocked in a
/// collective.
std::shared_ptr<Communicator> mpi_communicator(MPI_Comm processes);

}  // namespace hastings
