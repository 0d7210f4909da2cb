akin_unit_test(copies SOURCES full_size_check_test.cpp copies_test.cpp image_test.cpp
  LIBRARIES sig-copies sig-picture PkgConfig::highway)
