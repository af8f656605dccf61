// The `hastings` command. Under mpirun it executes `hastings-mpi`, so other runs never load MPI.
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "host/cli/commands.hpp"

namespace {

bool is_multi_process_launch() {
  for (const char* variable_name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* value = std::getenv(variable_name)) return std::string_view(value) != "1";
  }
  return std::getenv("PMIX_RANK") != nullptr;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace hastings::cli;
  if (!is_multi_process_launch()) return report_exit_status(run_command(argc, argv));
  std::error_code ignored;
  const auto mpi_executable =
      std::filesystem::read_symlink("/proc/self/exe", ignored).replace_filename("hastings-mpi");
  execv(mpi_executable.c_str(), argv);
  return report_exit_status(
      {ExitStatus::failure, "cannot run " + mpi_executable.string() +
                                "; build Hastings with MPI installed, or run it without mpirun"});
}
