set(dispatched color.cpp filters.cpp ground.cpp resize.cpp shrinker.cpp warp.cpp)
akin_library(sig-image ${dispatched} line_filter.cpp plane.cpp)
target_link_libraries(sig-image PRIVATE PkgConfig::highway)
# Without this, the compiler will not turn a loop with a clamp into vector code.
set_source_files_properties(color.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
set_source_files_properties(${dispatched} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
akin_avx512_sources(shrinker.cpp)
