set(vector_sources planes/blurring.cpp planes/resizing.cpp planes/warping.cpp search/probes.cpp)
set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

akin_library(sig-copies ${vector_sources}
  planes/colors.cpp planes/plane.cpp
  signature/content.cpp signature/copy_signature.cpp signature/pattern.cpp signature/print.cpp
  signature/spots.cpp
  check/agreement.cpp check/alignment.cpp check/blemishes.cpp check/check.cpp
  check/differences.cpp check/framing.cpp check/print_colors.cpp check/tiles.cpp
  closer/changes.cpp closer/closer_look.cpp closer/closeup.cpp closer/lettering.cpp
  closer/overlay.cpp closer/patch.cpp closer/residue.cpp closer/spectrum.cpp
  search/find_copies.cpp search/inquiry.cpp search/placement.cpp search/search.cpp
  groups/counterparts.cpp groups/crowd.cpp groups/families.cpp groups/gathering.cpp
  groups/groups.cpp groups/lineup.cpp)
target_link_libraries(sig-copies PUBLIC sig-hamming Threads::Threads PRIVATE PkgConfig::highway)
# Without this, the compiler will not turn a loop with a clamp or a comparison into vector code.
target_compile_options(sig-copies PRIVATE -fno-trapping-math)
