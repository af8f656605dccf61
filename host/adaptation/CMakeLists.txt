hastings_add_objects(adaptation
  chain_initializer.cpp
  false_modes.cpp
  funnel_detector.cpp
  improper_density.cpp
  methods.cpp
  outliers.cpp
  periodic_coordinates.cpp
  reference_density.cpp
  roughness.cpp
  sample_history.cpp
  scale_search.cpp
  stationarity_monitor.cpp
  superchains.cpp
  tail_check.cpp
  temperature_ladder.cpp
  tuning_rules.cpp
  warmup.cpp)

# Each proposal header that the registry includes has an adapter of the same name.
set(registry "${PROJECT_SOURCE_DIR}/kernels/proposals/registry.hpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${registry}")
file(STRINGS "${registry}" adapters REGEX "^#include <hastings/kernels/proposals/")
list(TRANSFORM adapters REPLACE "^.*/(.*)\\.hpp>.*$" "adapters/\\1.cpp")
hastings_add_objects(adapters ${adapters})

# The sources that use Eigen are one target, so that its templates are instantiated once.
hastings_add_objects(fitting
  fitting/fitting.cpp
  fitting/mixture.cpp
  fitting/transport_map.cpp
  modes/basin_mixture.cpp
  modes/basin_set.cpp
  modes/laplace.cpp
  modes/local_optimiser.cpp
  modes/mode_search.cpp
  modes/multistart.cpp
  modes/probes.cpp
  modes/screening.cpp
  modes/search_space.cpp)
