include(CheckCXXSourceCompiles)

find_library(CSV_LIBRARY NAMES libcsv.a csv REQUIRED)

# The files that embedded() returns.
set(embedded_files "")
foreach(file output/page.css)
  file(READ ${file} text)
  cmake_path(GET file FILENAME name)
  string(APPEND embedded_files
    "  if (name == \"${name}\") {\n    return R\"embedded(${text})embedded\";\n  }\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
configure_file(embedded.cpp.in embedded.cpp @ONLY)

akin_library(akin-commands
  command.cpp files.cpp help.cpp labels.cpp window.cpp ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
  commands/check.cpp commands/compare.cpp commands/dupes.cpp commands/eval.cpp commands/export.cpp
  commands/find.cpp commands/import.cpp commands/signature.cpp commands/status.cpp commands/stop.cpp
  commands/train.cpp commands/unwatch.cpp commands/wait.cpp commands/watch.cpp
  output/contact_sheet.cpp output/curves.cpp output/page.cpp output/table.cpp output/terminal.cpp)
target_link_libraries(akin-commands PUBLIC akin-text PRIVATE ${CSV_LIBRARY} Threads::Threads)
akin_client_target(akin-commands)

add_executable(akin main.cpp parse.cpp)
target_link_libraries(akin PRIVATE akin-commands)
target_compile_definitions(akin PRIVATE AKIN_VERSION="${PROJECT_VERSION}")
akin_client_target(akin)
install(TARGETS akin COMPONENT akin)

# Loading libstdc++ and libc takes longer than a query does.
block(PROPAGATE AKIN_CAN_LINK_STATICALLY)
  set(CMAKE_REQUIRED_LINK_OPTIONS -static-pie)
  set(CMAKE_REQUIRED_FLAGS -fPIE)
  set(CMAKE_REQUIRED_LIBRARIES ${CSV_LIBRARY})
  check_cxx_source_compiles("int main() { throw 0; }" AKIN_CAN_LINK_STATICALLY)
endblock()
if(AKIN_CAN_LINK_STATICALLY AND NOT AKIN_SANITIZE)
  target_link_options(akin PRIVATE -static-pie)
endif()
