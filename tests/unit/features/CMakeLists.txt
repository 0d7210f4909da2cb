akin_unit_test(features SOURCES measures_test.cpp cell_features_test.cpp
  LIBRARIES sig-features PkgConfig::highway)
