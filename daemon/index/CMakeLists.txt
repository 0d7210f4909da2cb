akin_library(akind-index
  attributes.cpp batch.cpp compaction.cpp comparisons.cpp damaged_rows.cpp disk.cpp files_by_picture.cpp
  feed.cpp feed_history.cpp
  folder.cpp folder_tree.cpp format_1.cpp header.cpp imports.cpp index_file.cpp journal.cpp log.cpp
  lookups.cpp mapping.cpp model_files.cpp pack.cpp schema.cpp snapshot.cpp store.cpp view.cpp)
target_link_libraries(akind-index
  PUBLIC akind-watch fmt::fmt PkgConfig::xxhash sig-codes sig-copies sig-file-info sig-meaning-search sig-pack sig-similar tl::expected
  PRIVATE akin-protocol sig-picture)
