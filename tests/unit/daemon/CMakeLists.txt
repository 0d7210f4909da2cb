akin_unit_test(daemon SOURCES index_test.cpp store_test.cpp watch_test.cpp LIBRARIES akind-ingest)
