akin_library(akind-duplicates
  against.cpp among.cpp check_cache.cpp cluster_cache.cpp clusters.cpp collection.cpp
  companion_digests.cpp companions.cpp decision_log.cpp decisions.cpp duplicates.cpp file_names.cpp
  group_builder.cpp keep.cpp precedence.cpp protection.cpp redundancy.cpp request_steps.cpp
  stand_ins.cpp standings.cpp survey.cpp)
target_link_libraries(akind-duplicates PUBLIC akind-query sig-derivation)

akin_library(akind-series
  frame_cache.cpp series.cpp series_group.cpp shot_links.cpp shot_pairs.cpp shots.cpp)
target_link_libraries(akind-series PUBLIC akind-duplicates PRIVATE sig-series)
