// `hastings-mpi`: the command, as one of several MPI processes.
#include <chrono>
#include <hastings/mpi.hpp>
#include <string>
#include <thread>
#include <utility>

#include "host/cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace hastings;
  int provided_thread_level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided_thread_level);
  const auto communicator = mpi_communicator(MPI_COMM_WORLD);
  const int rank = communicator->rank();
  cli::CommandResult result = cli::run_command(argc, argv, communicator);
  if (!result.error_message.empty()) {
    // Most errors occur on every rank. The delay lets rank 0 report the error and abort the other
    // ranks before they print duplicates.
    if (rank > 0) {
      constexpr std::chrono::seconds error_report_delay{1};
      std::this_thread::sleep_for(error_report_delay);
      result.error_message = "on rank " + std::to_string(rank) + ": " + result.error_message;
    }
    MPI_Abort(MPI_COMM_WORLD, cli::report_exit_status(result));
  }
  MPI_Finalize();
  return rank == 0 ? std::to_underlying(result.status) : 0;
}
