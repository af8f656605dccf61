hastings_add_objects(output
  chain_concatenation.cpp
  chain_plots.cpp
  csv_cells.cpp
  draws_csv.cpp
  group_table.cpp
  groups_report.cpp
  html.cpp
  interval_plot.cpp
  marginal_plots.cpp
  messages.cpp
  mode_table.cpp
  number_format.cpp
  publisher.cpp
  report.cpp
  result_json.cpp
  result_lookup.cpp
  result_table.cpp
  slabs.cpp
  summary_csv.cpp
  svg.cpp)
if(HASTINGS_WITH_NETCDF)
  target_sources(hastings_output PRIVATE draws_netcdf.cpp)
  target_compile_definitions(hastings_output PRIVATE HASTINGS_WITH_NETCDF)
endif()
