akin_unit_test(hamming SOURCES ranking_test.cpp LIBRARIES sig-hamming PkgConfig::highway)
set_target_properties(test-hamming PROPERTIES AKIN_WIDE_POPCOUNT ON)
