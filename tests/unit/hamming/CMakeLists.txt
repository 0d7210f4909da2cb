akin_unit_test(hamming SOURCES ranking_test.cpp LIBRARIES sig-hamming PkgConfig::highway)
