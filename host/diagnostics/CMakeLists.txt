hastings_add_objects(diagnostics
  convergence.cpp
  density_faults.cpp
  diagnostic.cpp
  estimates.cpp
  mode_occupancy.cpp
  precision.cpp
  sampling_statistics.cpp)
