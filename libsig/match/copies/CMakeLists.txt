akin_library(sig-copies
  agreement.cpp alignment.cpp blemishes.cpp framing.cpp check.cpp content.cpp copy_signature.cpp families.cpp find_copies.cpp groups.cpp lineup.cpp search.cpp pattern.cpp
  placement.cpp plane.cpp print.cpp probes.cpp spots.cpp tiles.cpp)
target_link_libraries(sig-copies PUBLIC sig-hamming Threads::Threads PRIVATE PkgConfig::highway)
# Without this, the compiler will not turn a loop with a clamp or a comparison into vector code.
target_compile_options(sig-copies PRIVATE -fno-trapping-math)
set_source_files_properties(plane.cpp probes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
