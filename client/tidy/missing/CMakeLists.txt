# The card check, behind ../missing.hpp.
akin_library(akin-missing copy.cpp find.cpp library.cpp listing.cpp survival.cpp wording.cpp)
target_link_libraries(akin-missing PUBLIC akin-tidy PRIVATE Threads::Threads)
akin_client_target(akin-missing)
