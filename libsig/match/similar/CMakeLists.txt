akin_library(sig-similar evaluation.cpp look_alikes.cpp neighborhood.cpp coarse_search.cpp)
target_link_libraries(sig-similar PUBLIC sig-codes sig-hamming PRIVATE PkgConfig::highway Threads::Threads)
set_source_files_properties(coarse_search.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
