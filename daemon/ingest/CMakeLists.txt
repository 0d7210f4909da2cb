pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)

akin_library(akind-sandbox sandbox.cpp)
target_link_libraries(akind-sandbox PRIVATE sig-decode PkgConfig::seccomp)

akin_library(akind-ingest
  catalog.cpp comparisons.cpp crawler.cpp decoder.cpp decoder_pool.cpp extractor.cpp folder_catalog.cpp
  folder_identity.cpp folder_tree.cpp indexer.cpp intake.cpp pipeline.cpp sniffing.cpp store.cpp
  upkeep.cpp view.cpp)
target_link_libraries(akind-ingest
  PUBLIC akind-index akind-process akind-watch fmt::fmt sig-copies sig-similar Threads::Threads
  PRIVATE Boost::headers sig-picture)

# The only part of the daemon that calls a codec.
akin_library(akind-decoder decoder_main.cpp)
target_link_libraries(akind-decoder PRIVATE akind-ingest akind-sandbox sig-decode)
