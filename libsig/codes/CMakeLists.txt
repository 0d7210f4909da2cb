akin_library(sig-codes
  appearance.cpp built_in.cpp direction.cpp feature_vector.cpp meaning.cpp model.cpp
  projection.cpp properties.cpp)
target_link_libraries(sig-codes
  PUBLIC sig-features tl::expected
  PRIVATE PkgConfig::highway PkgConfig::xxhash)
set_source_files_properties(built_in.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
akin_avx512_sources(projection.cpp)

# built_in.cpp includes the fitted files through the assembler, which neither the build system nor
# a compiler cache can see. Their digests on its command line make both notice a change.
set(fitted ${CMAKE_CURRENT_SOURCE_DIR}/fitted)
file(SHA1 ${fitted}/extractor.bin extractor_digest)
file(SHA1 ${fitted}/model.bin model_digest)
file(SHA1 ${fitted}/meaning.bin meaning_digest)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  ${fitted}/extractor.bin ${fitted}/model.bin ${fitted}/meaning.bin)
set_property(SOURCE built_in.cpp PROPERTY COMPILE_DEFINITIONS
  AKIN_FITTED="${fitted}" AKIN_FITTED_DIGEST="${extractor_digest}${model_digest}${meaning_digest}")

add_subdirectory(train)
