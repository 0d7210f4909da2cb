add_executable(akin-embed main.cpp)
target_link_libraries(akin-embed PRIVATE akind-sandbox sig-decode sig-packer sig-towers fmt::fmt)
