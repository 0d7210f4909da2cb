akin_library(akind-ingest
  background_pass.cpp catalog.cpp crawler.cpp filler.cpp folder_catalog.cpp folder_identity.cpp importing.cpp indexer.cpp
  intake.cpp lookups_upkeep.cpp pipeline.cpp sniffing.cpp upkeep.cpp watching.cpp)
target_link_libraries(akind-ingest PUBLIC akin-protocol akind-process akind-workers PRIVATE sig-picture)
