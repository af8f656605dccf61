# Enables the CUDA language and sets HASTINGS_WITH_CUDA, if there is a toolkit that can build here.
include(CheckLanguage)

# scripts/fetch-cuda leaves a toolkit here when the installed one is too old for GCC 16.
set(fetched_toolkit "${PROJECT_SOURCE_DIR}/.cuda")
if(EXISTS "${fetched_toolkit}/bin/nvcc" AND NOT CUDAToolkit_ROOT AND NOT CMAKE_CUDA_COMPILER)
  set(CUDAToolkit_ROOT "${fetched_toolkit}" CACHE PATH "The CUDA toolkit")
  # The command falls back on this link for NVRTC, in case the installed toolkit has none.
  file(CREATE_LINK "${fetched_toolkit}" "${PROJECT_BINARY_DIR}/cuda" SYMBOLIC)
endif()

find_package(CUDAToolkit 13 QUIET)
if(NOT CUDAToolkit_FOUND)
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER_LOADED)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13.4)
    set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}" CACHE FILEPATH "The CUDA compiler")
    set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}" CACHE FILEPATH "nvcc's host compiler")
  endif()
  # An older nvcc works only if it is given an older host compiler.
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    message(WARNING "CUDA ${CUDAToolkit_VERSION} does not accept GCC 16, so this build has no GPU back end. "
                    "Install CUDA 13.4 or later, or run `make demo`, which fetches it.")
    return()
  endif()
endif()

# A driver cannot load PTX from a newer toolkit, so every architecture gets machine code.
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES all-major)
endif()
set(CMAKE_CUDA_STANDARD 20)
add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--compress-mode=size>)
enable_language(CUDA)
set(HASTINGS_WITH_CUDA ON)
