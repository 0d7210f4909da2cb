# Pixels and file signatures. Links no codec, so it is safe outside the sandbox.
akin_library(sig-picture
  area_taps.cpp format.cpp module_folder.cpp picture.cpp row_kernels.cpp shrinker.cpp)
target_link_libraries(sig-picture PRIVATE PkgConfig::highway)
set_source_files_properties(row_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

pkg_check_modules(codecs REQUIRED IMPORTED_TARGET lcms2 libexif libisal libjpeg libpng)

# The codecs that are always loaded, and what they share with the modules.
akin_library(sig-codecs
  color_profile.cpp limits.cpp orientation.cpp source.cpp
  png/inflating_stream.cpp png/png.cpp png/reader.cpp
  jpeg/block_finder.cpp jpeg/dc_picture.cpp jpeg/dc_terms.cpp jpeg/encoder.cpp jpeg/jpeg.cpp
  jpeg/reader.cpp jpeg/scan_data.cpp jpeg/step_tables.cpp)
target_link_libraries(sig-codecs
  PUBLIC sig-picture tl::expected PkgConfig::codecs fmt::fmt
  PRIVATE PkgConfig::highway)
set_source_files_properties(jpeg/block_finder.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

akin_library(sig-decode decode.cpp modules.cpp)
target_link_libraries(sig-decode
  PUBLIC sig-picture tl::expected
  PRIVATE sig-codecs ${CMAKE_DL_LIBS})

# modules/NAME.cpp, its library and any further sources, as lib/akin/NAME.so. See modules.hpp.
function(akin_codec_module name package)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
  add_library(codec-${name} MODULE modules/${name}.cpp ${ARGN})
  target_link_libraries(codec-${name} PRIVATE sig-codecs PkgConfig::${package})
  set_target_properties(codec-${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/akin)
  add_dependencies(sig-decode codec-${name})
  install(TARGETS codec-${name} LIBRARY DESTINATION lib/akin COMPONENT akin)
endfunction()

akin_codec_module(heif libheif modules/heif_references.cpp)
akin_codec_module(raw libraw modules/tiff_page.cpp)
akin_codec_module(vips vips)
