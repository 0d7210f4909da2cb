akin_unit_test(copies SOURCES copies_test.cpp LIBRARIES sig-copies PkgConfig::highway)
