# The types and their wire form: all of client/ that the daemon may use.
akin_library(akin-protocol base64.cpp companions.cpp csv.cpp period.cpp places.cpp
  special_folders.cpp utf8.cpp xdg.cpp wire/read.cpp wire/reader.cpp wire/write.cpp)
target_include_directories(akin-protocol PUBLIC include)
# libcsv by name, so that a static program gets its archive. libakin.so calls none of it.
target_link_libraries(akin-protocol PRIVATE boost-json csv)
set_source_files_properties(csv.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(akin-protocol PRIVATE $<$<CONFIG:Release>:-O2>)
install(DIRECTORY include/ TYPE INCLUDE COMPONENT development)
