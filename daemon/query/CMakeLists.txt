akin_library(akind-query
  candidates.cpp compare.cpp example.cpp exporting.cpp files.cpp find.cpp full_size_checks.cpp
  named_folders.cpp same_picture.cpp)
target_link_libraries(akind-query PUBLIC akind-ingest)
