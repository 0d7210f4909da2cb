akin_library(sig-similar evaluation.cpp look_alikes.cpp neighborhood.cpp coarse_search.cpp)
target_link_libraries(sig-similar PUBLIC sig-codes sig-hamming PRIVATE PkgConfig::highway Threads::Threads)
# Without this, the compiler will not turn a loop with a comparison into vector code.
target_compile_options(sig-similar PRIVATE -fno-trapping-math)
set_source_files_properties(coarse_search.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
