# The part of a review that knows no widget, and so is tested without GTK.
akin_library(akin-review
  contrast.cpp difference.cpp folder_counts.cpp review.cpp ticks.cpp)
target_link_libraries(akin-review PUBLIC akin-tidy)
akin_client_target(akin-review)
# Its loops run over every pixel of a pane, for each frame of a pan.
set_source_files_properties(difference.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
