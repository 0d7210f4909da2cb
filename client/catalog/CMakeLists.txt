pkg_check_modules(libpq IMPORTED_TARGET libpq>=13)
if(NOT libpq_FOUND)
  message(STATUS "Leaving out akin-catalog, which needs libpq")
  return()
endif()

add_compile_definitions(AKIN_VERSION="${PROJECT_VERSION}")

# Objects, since nothing refers to a command: each registers itself.
add_library(akin-catalog-commands OBJECT
  binary.cpp database.cpp hosts.cpp keys.cpp mirror.cpp narrowing.cpp rows.cpp schema.cpp search.cpp
  commands/find.cpp commands/status.cpp commands/sync.cpp commands/tables.cpp)
target_link_libraries(akin-catalog-commands PUBLIC akin-cli
  PRIVATE PkgConfig::libpq PkgConfig::xxhash Threads::Threads)
akin_client_target(akin-catalog-commands)

add_executable(akin-catalog main.cpp)
target_link_libraries(akin-catalog PRIVATE akin-catalog-commands)

add_executable(akin-catalog-manual manual.cpp ../cli/manual/sections.cpp)
target_link_libraries(akin-catalog-manual PRIVATE akin-catalog-commands)
set_target_properties(akin-catalog-manual PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
akin_client_target(akin-catalog-manual)
add_custom_command(OUTPUT akin-catalog.1 COMMAND akin-catalog-manual DEPENDS akin-catalog-manual)
add_custom_target(catalog-manual ALL DEPENDS akin-catalog.1)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME catalog)
install(TARGETS akin-catalog)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/akin-catalog.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
akin_install_service(akin-catalog.service akin-catalog AKIN_CATALOG_PATH)
