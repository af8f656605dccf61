hastings_add_objects(model
  bound_data.cpp
  group_layout.cpp
  inspection.cpp
  layout.cpp
  linked_program.cpp)
