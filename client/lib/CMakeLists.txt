add_library(akin-session OBJECT client.cpp connection.cpp launch.cpp line_reader.cpp process.cpp)
target_include_directories(akin-session PUBLIC include)
target_link_libraries(akin-session PUBLIC akin-protocol PRIVATE Boost::headers)
# Not built small, since it reads every field of every reply.
target_compile_options(akin-session PRIVATE $<$<CONFIG:Release>:-O2>)

# libakin as akin's own programs link it.
akin_library(akin-client staged_file.cpp programs_beside_executable.cpp
  $<TARGET_OBJECTS:akin-session>)
target_include_directories(akin-client PUBLIC include)
target_link_libraries(akin-client PUBLIC akin-protocol)
target_compile_definitions(akin-client PRIVATE AKIN_INSTALLED_BIN="${CMAKE_INSTALL_FULL_BINDIR}")

# libakin as it is installed.
file(RELATIVE_PATH bin_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
add_library(libakin SHARED programs_beside_library.cpp)
target_link_libraries(libakin PRIVATE akin-session akin-protocol ${CMAKE_DL_LIBS})
target_compile_definitions(libakin PRIVATE AKIN_BIN_FROM_LIB="${bin_from_lib}")
target_compile_features(libakin INTERFACE cxx_std_20)
target_include_directories(libakin INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(libakin PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# Until 1.0, a minor release may add fields to the protocol's structs.
set_target_properties(libakin PROPERTIES OUTPUT_NAME akin EXPORT_NAME akin
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

install(TARGETS libakin EXPORT akin LIBRARY COMPONENT library NAMELINK_COMPONENT development)
install(DIRECTORY include/ TYPE INCLUDE COMPONENT development)
install(EXPORT akin FILE akinConfig.cmake NAMESPACE akin::
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/akin COMPONENT development)

include(CMakePackageConfigHelpers)
# A program that asks for an earlier release compiles unchanged.
write_basic_package_version_file(akinConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/akinConfigVersion.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/akin COMPONENT development)

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(akin.pc.in akin.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/akin.pc
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
