# What users type and what they read, where the command line and the window agree.
akin_library(akin-text
  advice.cpp arguments.cpp file_uri.cpp phrases.cpp query_options.cpp syntax.cpp)
target_link_libraries(akin-text PUBLIC akin-client Boost::headers fmt::fmt-header-only)
# Without locales, whose tables every start would have to relocate.
target_compile_definitions(akin-text PUBLIC "FMT_STATIC_THOUSANDS_SEPARATOR=','")
akin_client_target(akin-text)

# Writes a source file whose embedded() returns the given text files, and names it in `variable`.
function(akin_embed variable)
  set(embedded_files "")
  foreach(file ${ARGN})
    file(READ ${file} text)
    cmake_path(GET file FILENAME name)
    string(APPEND embedded_files
      "  if (name == \"${name}\") {\n    return R\"embedded(${text})embedded\";\n  }\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.cpp.in embedded.cpp @ONLY)
  set(${variable} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PARENT_SCOPE)
endfunction()
