# What a program that includes Hastings' headers needs. Those headers are C++20.
add_library(hastings_headers INTERFACE)
target_include_directories(hastings_headers INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                                      "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_include_directories(hastings_headers SYSTEM INTERFACE "$<BUILD_INTERFACE:${XSIMD_INCLUDE_DIR}>")
target_compile_features(hastings_headers INTERFACE cxx_std_20)
# nvcc compiles a call to a model that is not marked HASTINGS_FN into an empty kernel, and only warns.
target_compile_options(hastings_headers INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=fast;-fno-math-errno;-fno-trapping-math;-Wno-psabi>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=cross-execution-space-call;--diag-error=20011,20013,20014,20015;--generate-line-info>")

# What Hastings' own sources need besides.
add_library(hastings_private INTERFACE)
target_include_directories(hastings_private INTERFACE "${PROJECT_SOURCE_DIR}")
target_include_directories(hastings_private SYSTEM INTERFACE "${CSV_INCLUDE_DIR}" "${XXHASH_INCLUDE_DIR}")
target_compile_definitions(hastings_private INTERFACE HASTINGS_VERSION="${PROJECT_VERSION}" EIGEN_DONT_PARALLELIZE XXH_INLINE_ALL)
target_link_libraries(hastings_private INTERFACE hastings_headers nlohmann_json::nlohmann_json Eigen3::Eigen OpenMP::OpenMP_CXX)

# The libraries that the layers link. hastingsConfig.cmake finds again those without a CMake package.
add_library(hastings_dependencies INTERFACE)
target_link_libraries(hastings_dependencies INTERFACE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS}
                      "$<BUILD_INTERFACE:${CSV_LIBRARY}>" $<INSTALL_INTERFACE:hastings::csv>)
if(HASTINGS_WITH_NETCDF)
  target_include_directories(hastings_private SYSTEM INTERFACE "${NETCDF_INCLUDE_DIR}")
  target_link_libraries(hastings_dependencies INTERFACE "$<BUILD_INTERFACE:${NETCDF_LIBRARY}>" $<INSTALL_INTERFACE:hastings::netcdf>)
endif()
if(HASTINGS_WITH_CUDA)
  target_compile_definitions(hastings_private INTERFACE HASTINGS_WITH_CUDA HASTINGS_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
  target_include_directories(hastings_private SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
endif()

# The objects that do not need the CUDA runtime. The tests also link them with a fake runtime.
add_library(hastings_core INTERFACE)

# Each layer adds its CUDA-only sources to this directly.
add_library(hastings STATIC)
add_library(hastings::hastings ALIAS hastings)
target_link_libraries(hastings PUBLIC hastings_headers
                      PRIVATE hastings_dependencies $<BUILD_INTERFACE:hastings_core> $<BUILD_INTERFACE:hastings_private>)
hastings_allow_unity_build(hastings)
if(HASTINGS_WITH_CUDA)
  target_link_libraries(hastings PRIVATE CUDA::cudart_static)
endif()

# Defines the object library hastings_NAME from the listed sources, as a part of the library.
function(hastings_add_objects name)
  add_library(hastings_${name} OBJECT ${ARGN})
  target_link_libraries(hastings_${name} PRIVATE hastings_private)
  hastings_allow_unity_build(hastings_${name})
  target_sources(hastings_core INTERFACE $<TARGET_OBJECTS:hastings_${name}>)
endfunction()

add_subdirectory(../kernels kernels)

# The layers. Each may include only those before it, which tests/structure/test_layers.py enforces.
add_subdirectory(support)
add_subdirectory(data)
add_subdirectory(model)
add_subdirectory(compile)
add_subdirectory(state)
add_subdirectory(statistics)
add_subdirectory(backends)
add_subdirectory(adaptation)
add_subdirectory(diagnostics)
add_subdirectory(output)
add_subdirectory(checkpoint)
add_subdirectory(sampler)
add_subdirectory(cli)
