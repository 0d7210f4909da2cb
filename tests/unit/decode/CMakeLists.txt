akin_unit_test(decode
  SOURCES
    alpha_test.cpp drawn_files.cpp inspect_test.cpp jpeg_test.cpp picture_test.cpp png_test.cpp
    sandbox_test.cpp
  LIBRARIES akind-sandbox sig-codecs sig-decode sig-inspect PkgConfig::highway)
