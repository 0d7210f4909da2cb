# Moving duplicates away and back, with no toolkit.
akin_library(akin-tidy digest.cpp
  choice.cpp destinations.cpp disk_checks.cpp file_move.cpp listings.cpp moves.cpp plan.cpp
  state_log.cpp step_check.cpp summary.cpp take_back.cpp trash.cpp undo.cpp undo_log.cpp)
target_link_libraries(akin-tidy PUBLIC akin-text)
target_include_directories(akin-tidy SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
akin_client_target(akin-tidy)
# The hash is the one hot loop here, and GCC cannot compile it at -Og.
set_source_files_properties(digest.cpp state_log.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
