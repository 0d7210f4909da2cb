akin_library(akind-duplicates
  against.cpp among.cpp check_cache.cpp collection.cpp duplicates.cpp keep.cpp)
target_link_libraries(akind-duplicates PUBLIC akind-query)
