akin_unit_test(copies SOURCES closer_look_test.cpp copies_test.cpp
  LIBRARIES sig-copies sig-picture PkgConfig::highway)
