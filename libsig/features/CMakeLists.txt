akin_library(sig-features
  color_histogram.cpp contours.cpp cooccurrence.cpp edge_histogram.cpp features.cpp
  haar_magnitude.cpp lab.cpp palette.cpp plane.cpp shape.cpp wavelet.cpp wavelet_energy.cpp)
target_link_libraries(sig-features PRIVATE PkgConfig::highway)
set_source_files_properties(lab.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
