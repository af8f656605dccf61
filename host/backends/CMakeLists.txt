hastings_add_objects(backends
  cpu/cpu_engine.cpp
  cpu/cpu_kernels.cpp
  mpi/sharded_engine.cpp
  task.cpp)

if(HASTINGS_WITH_CUDA)
  # An interface library, because the tests compile these sources again under AddressSanitizer.
  add_library(hastings_cuda_engine INTERFACE)
  target_sources(hastings_cuda_engine INTERFACE cuda/cuda_engine.cpp cuda/runtime.cpp cuda/staging_buffer.cpp)
  target_link_libraries(hastings PRIVATE $<BUILD_INTERFACE:hastings_cuda_engine>)
endif()

if(HASTINGS_WITH_MPI)
  add_library(hastings_mpi STATIC mpi/mpi_communicator.cpp)
  add_library(hastings::mpi ALIAS hastings_mpi)
  target_link_libraries(hastings_mpi PUBLIC hastings MPI::MPI_CXX)
  set_target_properties(hastings_mpi PROPERTIES EXPORT_NAME mpi)
endif()
