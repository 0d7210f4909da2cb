add_executable(akin-inspect main.cpp)
target_link_libraries(akin-inspect PRIVATE akind-sandbox sig-inspect fmt::fmt)
