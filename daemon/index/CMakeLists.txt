akin_library(akind-index
  batch.cpp columns.cpp compaction.cpp disk.cpp folder.cpp header.cpp index_file.cpp journal.cpp
  mapping.cpp snapshot.cpp)
target_link_libraries(akind-index
  PUBLIC PkgConfig::xxhash sig-codes tl::expected
  PRIVATE Boost::headers fmt::fmt)
