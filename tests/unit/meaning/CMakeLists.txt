pkg_check_modules(sentencepiece IMPORTED_TARGET sentencepiece)

akin_unit_test(meaning SOURCES inputs_test.cpp kernels_test.cpp merging_test.cpp
  LIBRARIES akind-sandbox sig-network sig-packer PkgConfig::highway)
add_dependencies(test-meaning module-onednn)

# Only the tests need it, so a build must not.
if(sentencepiece_FOUND)
  target_sources(test-meaning PRIVATE vocabulary_test.cpp)
  target_link_libraries(test-meaning PRIVATE PkgConfig::sentencepiece)
else()
  message(WARNING "Without SentencePiece, the vocabulary is not tested against it")
endif()
