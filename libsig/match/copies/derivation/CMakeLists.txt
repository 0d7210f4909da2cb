akin_library(sig-derivation
  blocks.cpp coefficients.cpp derivation.cpp fit.cpp generations.cpp noise.cpp resampler.cpp
  tiles.cpp tones.cpp)
target_link_libraries(sig-derivation PUBLIC sig-image PRIVATE PkgConfig::highway)
set_source_files_properties(tiles.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Without this, the compiler will not turn a loop with a clamp or a comparison into vector code.
target_compile_options(sig-derivation PRIVATE -fno-trapping-math)

akin_library(sig-derivation-files files.cpp)
target_link_libraries(sig-derivation-files PUBLIC sig-derivation sig-decode PRIVATE sig-codecs sig-inspect)
