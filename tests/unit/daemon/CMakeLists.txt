# What the first release stored, for the test of its conversion.
file(ARCHIVE_EXTRACT INPUT ${PROJECT_SOURCE_DIR}/tests/system/released/0.1.0.tar.xz
  DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/released PATTERNS home)

akin_unit_test(daemon SOURCES index_test.cpp lookups_test.cpp store_test.cpp watch_test.cpp LIBRARIES akind-index akind-process)
target_compile_definitions(test-daemon PRIVATE RELEASED_HOME="${CMAKE_CURRENT_BINARY_DIR}/released/home")

akin_unit_test(ingest
  SOURCES feed_test.cpp filler_test.cpp imports_test.cpp indexer_test.cpp intake_test.cpp rig.cpp
  upkeep_test.cpp
  LIBRARIES akind-ingest sig-decode)
target_link_options(test-ingest PRIVATE LINKER:--wrap=main)

akin_unit_test(precedence SOURCES precedence_test.cpp LIBRARIES akind-duplicates)
