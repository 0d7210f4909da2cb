akin_library(sig-series focus.cpp frame_quality.cpp moments.cpp neighbors.cpp overlap.cpp pages.cpp)
target_link_libraries(sig-series PUBLIC sig-codes sig-copies PRIVATE Boost::headers)
set_target_properties(sig-series PROPERTIES UNITY_BUILD OFF)
target_compile_options(sig-series PRIVATE -fno-trapping-math)
