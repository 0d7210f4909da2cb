pkg_check_modules(blkid REQUIRED IMPORTED_TARGET blkid)

akin_library(akind-watch
  backlog.cpp exclusions.cpp file_identity.cpp links.cpp listing.cpp mounts.cpp power.cpp prober.cpp
  roots.cpp shares.cpp stamp.cpp surroundings.cpp volume.cpp watcher.cpp)
target_link_libraries(akind-watch PUBLIC akind-spellings Boost::headers PRIVATE akin-protocol fmt::fmt PkgConfig::blkid PkgConfig::xxhash Threads::Threads)
