find_package(GTest REQUIRED)
find_path(RAPIDCHECK_INCLUDE_DIR rapidcheck.h REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
include(GoogleTest)

add_library(hastings_test_settings INTERFACE)
target_link_libraries(hastings_test_settings INTERFACE hastings_private GTest::gmock GTest::gtest_main "${RAPIDCHECK_LIBRARY}")
target_include_directories(hastings_test_settings SYSTEM INTERFACE "${RAPIDCHECK_INCLUDE_DIR}")
target_compile_definitions(hastings_test_settings INTERFACE HASTINGS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Defines the object library NAME from the *_test.cpp files of the directories that follow.
function(hastings_add_tests name optimization)
  list(TRANSFORM ARGN APPEND /*_test.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  if(NOT HASTINGS_WITH_NETCDF)
    list(FILTER sources EXCLUDE REGEX "/draws_netcdf_test\\.cpp$")
  endif()
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC hastings_test_settings)
  target_compile_options(${name} PRIVATE ${optimization})
  hastings_allow_unity_build(${name})
endfunction()
hastings_add_tests(backend_tests -O0 backends)
hastings_add_tests(file_tests -O0 support data output)
hastings_add_tests(sampler_tests -O0 statistics diagnostics checkpoint sampler)
hastings_add_tests(math_tests -Og math kernels)
target_compile_options(math_tests PRIVATE ${HASTINGS_SIMD_SANITIZER_EXCLUSIONS})
if(NOT CMAKE_CROSSCOMPILING)
  target_compile_options(math_tests PRIVATE -march=native)
endif()

add_executable(hastings_tests)
target_link_libraries(hastings_tests PRIVATE backend_tests file_tests sampler_tests math_tests hastings)
gtest_discover_tests(hastings_tests DISCOVERY_MODE PRE_TEST)

if(HASTINGS_WITH_CUDA)
  # For `make gpu-bundle`. Unlike hastings_tests, it has no code for this particular processor.
  add_executable(hastings_backend_tests EXCLUDE_FROM_ALL)
  target_link_libraries(hastings_backend_tests PRIVATE backend_tests hastings)

  # Compiling these is the test.
  add_library(samples_through_nvcc OBJECT kernels/samples.cu kernels/registers.cu)
  target_link_libraries(samples_through_nvcc PRIVATE hastings_private)
  set_target_properties(samples_through_nvcc PROPERTIES CUDA_ARCHITECTURES 90-real)
  set_source_files_properties(kernels/registers.cu PROPERTIES COMPILE_OPTIONS
                              "--ptxas-options=--warn-on-local-memory-usage,--warning-as-error")

  add_library(builtins_through_nvcc OBJECT kernels/approximate_math.cu)
  target_link_libraries(builtins_through_nvcc PRIVATE hastings_headers)
  set_target_properties(builtins_through_nvcc PROPERTIES CUDA_ARCHITECTURES "75-real;120-real")

  add_library(unmarked_model OBJECT EXCLUDE_FROM_ALL kernels/unmarked.cu)
  target_link_libraries(unmarked_model PRIVATE hastings_headers)
  set_target_properties(unmarked_model PROPERTIES CUDA_ARCHITECTURES 90-virtual)
  add_test(NAME Nvcc.RejectsAModelThatIsNotMarkedForTheDevice
           COMMAND ${CMAKE_COMMAND} --build "${PROJECT_BINARY_DIR}" --target unmarked_model)
  set_tests_properties(Nvcc.RejectsAModelThatIsNotMarkedForTheDevice PROPERTIES
                       PASS_REGULAR_EXPRESSION "error.*calling a __host__ function")

  # The real engine, reductions and kernel source, against a fake CUDA runtime.
  add_executable(hastings_fake_cuda_tests backends/cuda/fake_runtime.cpp backends/cuda/engine_test.cpp
                 backends/cuda/reductions_on_host.cpp)
  target_link_libraries(hastings_fake_cuda_tests PRIVATE backend_tests hastings_core hastings_cuda_engine hastings_dependencies)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE thrust_directories)
  target_include_directories(hastings_fake_cuda_tests SYSTEM PRIVATE ${thrust_directories})
  target_compile_options(hastings_fake_cuda_tests PRIVATE -Og -g1 -fsanitize=address)
  target_link_options(hastings_fake_cuda_tests PRIVATE -fsanitize=address)
  set_target_properties(hastings_fake_cuda_tests PROPERTIES ENABLE_EXPORTS ON)
  gtest_discover_tests(hastings_fake_cuda_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX "FakeRuntime."
                       TEST_FILTER "*/cuda:CudaEngine.*:-*LongRunning*")
endif()
