set(vector_sources planes/blurring.cpp planes/resizing.cpp planes/warping.cpp search/probes.cpp)
set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

akin_library(sig-copies ${vector_sources}
  planes/colors.cpp planes/plane.cpp
  signature/content.cpp signature/copy_signature.cpp signature/keypoint_descriptor.cpp signature/thumbnail.cpp
  signature/keypoints.cpp
  check/agreement.cpp check/alignment.cpp check/mismatches.cpp check/check.cpp
  check/differences.cpp check/framing.cpp check/thumbnail_colors.cpp check/tiles.cpp
  full_size/changes.cpp full_size/full_size_check.cpp full_size/pyramid.cpp full_size/lettering.cpp
  full_size/registration.cpp full_size/patch.cpp full_size/residual.cpp full_size/spectrum.cpp
  search/find_copies.cpp search/confirmation.cpp search/placement.cpp search/search.cpp
  groups/counterparts.cpp groups/template_set.cpp groups/clusters.cpp groups/copy_finder.cpp
  groups/groups.cpp groups/candidate_set.cpp)
target_link_libraries(sig-copies PUBLIC sig-hamming Threads::Threads PRIVATE PkgConfig::highway)
# Without this, the compiler will not turn a loop with a clamp or a comparison into vector code.
target_compile_options(sig-copies PRIVATE -fno-trapping-math)
