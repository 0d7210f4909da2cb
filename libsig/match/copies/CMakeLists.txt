set(vector_sources blurring.cpp probes.cpp resizing.cpp warping.cpp)
set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

akin_library(sig-copies ${vector_sources} plane.cpp
  colors.cpp content.cpp copy_signature.cpp pattern.cpp print.cpp print_colors.cpp spots.cpp
  agreement.cpp alignment.cpp blemishes.cpp check.cpp differences.cpp framing.cpp placement.cpp
  tiles.cpp
  changes.cpp closer_look.cpp closeup.cpp lettering.cpp overlay.cpp patch.cpp residue.cpp
  spectrum.cpp
  counterparts.cpp crowd.cpp families.cpp find_copies.cpp gathering.cpp groups.cpp inquiry.cpp
  lineup.cpp search.cpp)
target_link_libraries(sig-copies PUBLIC sig-hamming Threads::Threads PRIVATE PkgConfig::highway)
# Without this, the compiler will not turn a loop with a clamp or a comparison into vector code.
target_compile_options(sig-copies PRIVATE -fno-trapping-math)
