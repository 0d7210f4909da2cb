add_compile_definitions(AKIN_VERSION="${PROJECT_VERSION}")
# None of this is a hot loop, and it compiles markedly faster so.
add_compile_options($<$<CONFIG:Release>:-O2>)

find_package(tomlplusplus REQUIRED)
akin_library(akind-process config.cpp priority.cpp)
target_link_libraries(akind-process PRIVATE fmt::fmt tomlplusplus::tomlplusplus)

add_subdirectory(watch)
add_subdirectory(index)
add_subdirectory(workers)
add_subdirectory(ingest)
add_subdirectory(query)
add_subdirectory(duplicates)
add_subdirectory(training)
add_subdirectory(mirror)
add_subdirectory(serve)

pkg_check_modules(systemd REQUIRED IMPORTED_TARGET libsystemd)
add_executable(akind main.cpp)
target_link_libraries(akind PRIVATE akind-serve PkgConfig::systemd)
install(TARGETS akind)
