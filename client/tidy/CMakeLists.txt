# Moving duplicates away and back, with no toolkit.
akin_library(akin-tidy disk_checks.cpp moves.cpp plan.cpp)
target_link_libraries(akin-tidy PUBLIC akin-text PRIVATE PkgConfig::xxhash)
akin_client_target(akin-tidy)
