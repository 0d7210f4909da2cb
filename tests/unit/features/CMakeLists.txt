akin_unit_test(features SOURCES measures_test.cpp traits_test.cpp
  LIBRARIES sig-features PkgConfig::highway)
