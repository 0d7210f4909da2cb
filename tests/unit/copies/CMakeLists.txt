akin_unit_test(copies SOURCES full_size_check_test.cpp copies_test.cpp image_test.cpp
  LIBRARIES sig-copies sig-picture PkgConfig::highway)
akin_unit_test(derivation SOURCES derivation_test.cpp LIBRARIES sig-derivation-files sig-codecs PkgConfig::highway)
