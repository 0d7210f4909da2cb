akin_library(sig-similar evaluation.cpp look_alikes.cpp neighborhood.cpp sieves.cpp)
target_link_libraries(sig-similar PUBLIC sig-codes sig-hamming PRIVATE PkgConfig::highway Threads::Threads)
set_source_files_properties(sieves.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
