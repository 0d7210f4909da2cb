akin_library(akind-serve
  caller.cpp changes.cpp connection.cpp dispatch.cpp handlers.cpp instance_lock.cpp listener.cpp records.cpp
  mirror.cpp server.cpp status.cpp)
target_link_libraries(akind-serve PUBLIC akind-query
  PRIVATE akind-duplicates akind-mirror akind-series akind-training)
