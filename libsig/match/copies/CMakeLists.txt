akin_library(sig-copies
  signature/content.cpp signature/copy_signature.cpp signature/keypoint_descriptor.cpp
  signature/keypoints.cpp signature/thumbnail.cpp
  check/agreement.cpp check/alignment.cpp check/check.cpp check/differences.cpp check/framing.cpp
  check/mismatches.cpp check/recoloring.cpp check/rescan.cpp check/thumbnail_colors.cpp check/tiles.cpp
  full_size/changes.cpp full_size/color_pairs.cpp full_size/full_size_check.cpp full_size/grounds.cpp
  full_size/icons.cpp full_size/lettering.cpp full_size/levels.cpp full_size/locate.cpp
  full_size/noise.cpp full_size/outline.cpp full_size/patch.cpp full_size/pyramid.cpp
  full_size/registration.cpp full_size/regression.cpp full_size/residual.cpp
  search/buckets.cpp search/confirmation.cpp search/cutouts.cpp search/find_copies.cpp
  search/key_table.cpp search/placement.cpp search/probes.cpp search/query.cpp
  search/screenshots.cpp search/search.cpp
  groups/candidate_set.cpp groups/clusters.cpp groups/copy_finder.cpp groups/counterparts.cpp
  groups/groups.cpp groups/join_bucket.cpp groups/keypoint_join.cpp groups/template_set.cpp)
target_link_libraries(sig-copies
  PUBLIC sig-hamming sig-image Threads::Threads
  PRIVATE PkgConfig::highway)
set_source_files_properties(
  full_size/levels.cpp full_size/regression.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
akin_avx512_sources(groups/join_bucket.cpp search/buckets.cpp search/probes.cpp)
# Without this, the compiler will not turn a loop with a clamp or a comparison into vector code.
target_compile_options(sig-copies PRIVATE -fno-trapping-math)

add_subdirectory(derivation)
