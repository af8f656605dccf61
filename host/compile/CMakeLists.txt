hastings_add_objects(compile
  cache.cpp
  compiler_log.cpp
  cuda_source.cpp
  file_program.cpp
  host_compiler.cpp
  integer_division.cpp
  source_check.cpp
  stack_usage.cpp
  toolchain.cpp
  warning_check.cpp)
if(HASTINGS_WITH_CUDA)
  target_sources(hastings PRIVATE nvrtc_compiler.cpp)
endif()

include("${PROJECT_SOURCE_DIR}/cmake/EmbedHeaders.cmake")
hastings_embed_headers(OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/embedded_headers.cpp")
hastings_add_objects(embedded_headers "${CMAKE_CURRENT_BINARY_DIR}/embedded_headers.cpp")
# ccache does not notice when a file that #embed reads has changed.
set_target_properties(hastings_embedded_headers PROPERTIES CXX_COMPILER_LAUNCHER "")
