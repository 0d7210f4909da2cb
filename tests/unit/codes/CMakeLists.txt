akin_unit_test(codes SOURCES codes_test.cpp look_alikes_test.cpp meaning_test.cpp training_test.cpp
  LIBRARIES sig-train PkgConfig::highway)
