# Pixels and file signatures. Links no codec, so it is safe outside the sandbox.
akin_library(sig-picture format.cpp module_folder.cpp)
target_link_libraries(sig-picture PUBLIC sig-image PRIVATE ${CMAKE_DL_LIBS})

pkg_check_modules(codecs REQUIRED IMPORTED_TARGET lcms2 libexif libisal libjpeg libpng)

# The codecs that are always loaded, and what they share with the modules.
akin_library(sig-codecs
  color_numbers.cpp color_profile.cpp exif.cpp limits.cpp orientation.cpp row_kernels.cpp
  boxes.cpp row_shrinker.cpp source.cpp ycbcr.cpp
  png/color_chunks.cpp png/inflating_stream.cpp png/png.cpp png/reader.cpp png/unfilter.cpp
  jpeg/block_finder.cpp jpeg/dc_picture.cpp jpeg/dc_terms.cpp jpeg/encoder.cpp jpeg/jpeg.cpp
  jpeg/reader.cpp jpeg/scan_data.cpp jpeg/scan_decoder.cpp jpeg/step_tables.cpp jpeg/term_table.cpp)
target_link_libraries(sig-codecs
  PUBLIC sig-picture tl::expected PkgConfig::codecs fmt::fmt
  PRIVATE PkgConfig::highway)
set_source_files_properties(jpeg/block_finder.cpp png/unfilter.cpp row_kernels.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# What HEIC and AVIF share, which is all but the video codec.
pkg_check_modules(libheif REQUIRED IMPORTED_TARGET libheif)
akin_library(sig-heif heif/frame_images.cpp heif/heif.cpp heif/plugin.cpp heif/references.cpp)
target_link_libraries(sig-heif PUBLIC sig-codecs PkgConfig::libheif)

akin_library(sig-decode decode.cpp modules.cpp)
target_link_libraries(sig-decode
  PUBLIC sig-picture tl::expected
  PRIVATE sig-codecs ${CMAKE_DL_LIBS})

# modules/NAME.cpp and what it needs, as lib/akin/NAME.so. See modules.hpp.
function(akin_codec_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PACKAGES;LIBRARIES;SOURCES")
  pkg_check_modules(for-${name} REQUIRED IMPORTED_TARGET ${arg_PACKAGES})
  akin_module(codec-${name} ${name} modules/${name}.cpp ${arg_SOURCES})
  target_link_libraries(codec-${name} PRIVATE ${arg_LIBRARIES} sig-codecs PkgConfig::for-${name})
  add_dependencies(sig-decode codec-${name})
endfunction()

akin_codec_module(av1 PACKAGES dav1d LIBRARIES sig-heif)
akin_codec_module(hevc PACKAGES libavcodec libavutil LIBRARIES sig-heif)
akin_codec_module(jxl PACKAGES libjxl SOURCES modules/jxl_pixels.cpp)
akin_codec_module(raw PACKAGES libraw LIBRARIES sig-tiff-directory SOURCES modules/tiff_page.cpp)
akin_codec_module(vips PACKAGES vips LIBRARIES sig-tiff-directory SOURCES modules/tiff_page.cpp)
akin_codec_module(webp PACKAGES libwebp libwebpdemux SOURCES modules/vp8_quantisers.cpp)

add_subdirectory(inspect)
