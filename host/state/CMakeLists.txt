hastings_add_objects(state
  chain_set.cpp
  chain_storage.cpp
  draw_store.cpp
  group_draw_shape.cpp)
