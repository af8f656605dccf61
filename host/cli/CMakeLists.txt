add_library(hastings_commands OBJECT arguments.cpp command_output.cpp commands.cpp crash_handler.cpp terminal.cpp)
target_link_libraries(hastings_commands PUBLIC hastings hastings_private PRIVATE CLI11::CLI11)
target_compile_options(hastings_commands PRIVATE -O1)
hastings_allow_unity_build(hastings_commands)

add_executable(hastings_cli main.cpp)
target_link_libraries(hastings_cli PRIVATE hastings_commands)
set_target_properties(hastings_cli PROPERTIES OUTPUT_NAME hastings EXPORT_NAME cli)

if(HASTINGS_WITH_MPI)
  add_executable(hastings_mpi_cli mpi_main.cpp)
  target_link_libraries(hastings_mpi_cli PRIVATE hastings_commands hastings_mpi)
  set_target_properties(hastings_mpi_cli PROPERTIES OUTPUT_NAME hastings-mpi)
endif()
