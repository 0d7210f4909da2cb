# What inspect() finds. Links no codec, so it is safe outside the sandbox.
akin_library(sig-file-info file_info.cpp fingerprints.cpp)

# The codecs of TIFF and RAW use this too.
akin_library(sig-tiff-directory reader.cpp tiff_directory.cpp)
target_link_libraries(sig-tiff-directory PUBLIC sig-codecs)

pkg_check_modules(for-tags REQUIRED IMPORTED_TARGET expat)
akin_library(sig-inspect
  byte_scans.cpp inflate.cpp inspect.cpp inspection.cpp
  exif_tags.cpp facts.cpp iptc.cpp maker_note.cpp tags.cpp xmp.cpp
  bmp_header.cpp gif_blocks.cpp heif_items.cpp heif_roles.cpp jpeg_check.cpp jpeg_segments.cpp
  jpeg_tables.cpp jxl_boxes.cpp png_chunks.cpp raw_formats.cpp tiff_pages.cpp tiff_previews.cpp
  webp_chunks.cpp)
target_link_libraries(sig-inspect
  PUBLIC sig-decode sig-file-info
  PRIVATE sig-tiff-directory PkgConfig::for-tags PkgConfig::highway PkgConfig::xxhash)
set_source_files_properties(byte_scans.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The header may be there though the library was built without it.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::xxhash)
check_symbol_exists(XXH3_64bits_update_dispatch xxh_x86dispatch.h AKIN_HAS_XXHASH_DISPATCH)
if(AKIN_HAS_XXHASH_DISPATCH)
  set_property(SOURCE byte_scans.cpp PROPERTY COMPILE_DEFINITIONS AKIN_HAS_XXHASH_DISPATCH)
endif()
