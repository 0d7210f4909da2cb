# The card check, behind ../missing.hpp. libxxhash by name, so that a static program gets its archive.
akin_library(akin-missing
  copy.cpp digest.cpp find.cpp library.cpp listing.cpp survival.cpp wording.cpp)
target_link_libraries(akin-missing PUBLIC akin-text PRIVATE xxhash Threads::Threads)
akin_client_target(akin-missing)
