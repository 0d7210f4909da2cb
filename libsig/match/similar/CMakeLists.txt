akin_library(sig-similar evaluation.cpp look_alikes.cpp neighborhood.cpp coarse_search.cpp)
target_link_libraries(sig-similar PUBLIC sig-codes sig-hamming PRIVATE PkgConfig::highway Threads::Threads)
# Without this, the compiler will not turn a loop with a comparison into vector code.
target_compile_options(sig-similar PRIVATE -fno-trapping-math)
akin_avx512_sources(coarse_search.cpp)
