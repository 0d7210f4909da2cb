akin_library(akind-serve
  caller.cpp check.cpp compare.cpp connection.cpp dispatch.cpp example_decoders.cpp examples.cpp
  exchange.cpp find.cpp instance_lock.cpp listener.cpp named_folders.cpp
  search.cpp server.cpp status.cpp watch.cpp
  eval.cpp labels.cpp train.cpp)
target_sources(akind-serve PRIVATE
  closer_looks.cpp look_record.cpp
  dupes.cpp duplicates_against.cpp duplicates_among.cpp family_record.cpp holdings.cpp)
target_link_libraries(akind-serve PUBLIC akin-protocol akind-ingest PRIVATE Boost::headers sig-train)
