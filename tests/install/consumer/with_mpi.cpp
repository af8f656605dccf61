#include <cstdio>
#include <hastings/mpi.hpp>
#include <hastings/sampler.hpp>

int main(int argc, char** argv) {
  int provided_thread_level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided_thread_level);
  const hastings::Options options{.seed = 1,
                                  .communicator = hastings::mpi_communicator(MPI_COMM_WORLD)};
  const auto log_density = [](std::span<const double> x) { return -(x[0] - 3) * (x[0] - 3) / 8; };
  const auto result = sample(hastings::Model::from_function(log_density, 1), {}, options);
  if (options.communicator->rank() == 0) std::puts(to_json(result).c_str());
  MPI_Finalize();
}
