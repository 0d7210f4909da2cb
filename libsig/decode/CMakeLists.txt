# Pixels and file signatures. Links no codec, so it is safe outside the sandbox.
akin_library(sig-picture area_taps.cpp format.cpp picture.cpp row_kernels.cpp shrinker.cpp)
target_link_libraries(sig-picture PRIVATE PkgConfig::highway)
set_source_files_properties(row_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

pkg_check_modules(codecs REQUIRED IMPORTED_TARGET lcms2 libexif libjpeg libpng)

akin_library(sig-decode
  color_profile.cpp decode.cpp jpeg.cpp jpeg_encoder.cpp jpeg_reader.cpp limits.cpp modules.cpp
  orientation.cpp png.cpp source.cpp)
target_link_libraries(sig-decode
  PUBLIC sig-picture tl::expected
  PRIVATE PkgConfig::codecs fmt::fmt)
