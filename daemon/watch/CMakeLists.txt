akin_library(akind-watch
  backlog.cpp exclusions.cpp listing.cpp prober.cpp roots.cpp stamp.cpp surroundings.cpp
  watcher.cpp)
target_link_libraries(akind-watch PUBLIC Boost::headers PRIVATE fmt::fmt PkgConfig::xxhash Threads::Threads)
