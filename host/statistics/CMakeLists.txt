hastings_add_objects(statistics
  batch_means.cpp
  empirical_distribution.cpp
  rank_rhat.cpp
  statistics.cpp
  tail_autocorrelation.cpp)
