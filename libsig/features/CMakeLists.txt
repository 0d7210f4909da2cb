set(dispatched cells.cpp lab.cpp matrix_product.cpp)
akin_library(sig-features ${dispatched}
  color_histogram.cpp contours.cpp cooccurrence.cpp edge_histogram.cpp features.cpp
  haar_magnitude.cpp palette.cpp shape.cpp region_covariance.cpp cell_features.cpp wavelet.cpp
  wavelet_energy.cpp)
target_link_libraries(sig-features PUBLIC sig-image PRIVATE PkgConfig::highway)
set_source_files_properties(${dispatched} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
akin_avx512_sources(cells.cpp lab.cpp)
