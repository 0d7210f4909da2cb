add_executable(akin-meaning-small main.cpp)
target_link_libraries(akin-meaning-small PRIVATE akin-meaning-install)
