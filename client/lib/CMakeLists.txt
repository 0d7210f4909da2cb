# The static archive, so that no program of akin's waits for one more shared library to load.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)

# What the daemon and its clients share.
akin_library(akin-protocol base64.cpp places.cpp utf8.cpp xdg.cpp
  wire/read.cpp wire/reader.cpp wire/write.cpp)
target_include_directories(akin-protocol PUBLIC include)
target_link_libraries(akin-protocol PRIVATE Boost::json)
target_compile_options(akin-protocol PRIVATE $<$<CONFIG:Release>:-O2>)
