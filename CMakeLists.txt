cmake_minimum_required(VERSION 4.4)
project(hastings VERSION 0.1.0 DESCRIPTION "Metropolis-Hastings on GPUs and SIMD lanes" LANGUAGES CXX)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Hastings needs GCC 16 or later, but the compiler is ${CMAKE_CXX_COMPILER_ID} "
                      "${CMAKE_CXX_COMPILER_VERSION}. Set CXX to a newer g++, and configure a new build directory.")
endif()

option(HASTINGS_CUDA "Use CUDA if there is a toolkit" ON)
option(HASTINGS_NETCDF "Write netCDF if there is the library" ON)
option(HASTINGS_MPI "Support mpirun if there is an MPI" ON)
option(HASTINGS_TESTS "Build the tests and the samples" OFF)
option(HASTINGS_UNITY_BUILD "Compile each target as one unit, which parses its headers once" ON)
option(HASTINGS_WERROR "Treat compiler warnings as errors" OFF)
option(HASTINGS_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # Scanning would disable unity builds.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
include(GNUInstallDirs)
include(cmake/Dependencies.cmake)

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wpedantic>")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${HASTINGS_WERROR})
set(HASTINGS_SANITIZERS -fsanitize=address,undefined -fno-sanitize-recover=all)
if(HASTINGS_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${HASTINGS_SANITIZERS};-O1;-g1>")
  add_link_options(${HASTINGS_SANITIZERS})
  # These checks give every SIMD temporary an address, and the step then takes many minutes to compile.
  set(HASTINGS_SIMD_SANITIZER_EXCLUSIONS -fno-sanitize-address-use-after-scope
      -fno-sanitize=null,alignment,object-size,vptr,pointer-overflow,bounds,nonnull-attribute)
endif()

function(hastings_allow_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HASTINGS_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

add_subdirectory(host)
include(cmake/Install.cmake)

if(HASTINGS_TESTS)
  enable_testing()
  add_subdirectory(samples)
  if(NOT HASTINGS_SANITIZE)
    add_subdirectory(benchmarks)
  endif()
  add_subdirectory(tests)
endif()
