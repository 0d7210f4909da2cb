akin_unit_test(hamming SOURCES ranking_test.cpp LIBRARIES sig-hamming PkgConfig::highway)
target_compile_definitions(test-hamming PRIVATE HWY_WANT_AVX3_DL)
