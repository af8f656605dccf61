hastings_add_objects(sampler
  check.cpp
  configuration.cpp
  driver.cpp
  finite/finite.cpp
  input_files.cpp
  process_resources.cpp
  rank_consistency.cpp
  resource_limits.cpp
  sample_by.cpp
  sampler.cpp
  session.cpp
  state_machine.cpp)

if(HASTINGS_WITH_CUDA)
  target_sources(hastings PRIVATE finite/finite_kernels.cu)
else()
  target_sources(hastings PRIVATE without_cuda.cpp)
  set_source_files_properties(without_cuda.cpp TARGET_DIRECTORY hastings PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
