find_package(Catch2 REQUIRED)

# One Catch2 program for a folder of tests/unit: akin_unit_test(NAME SOURCES ... LIBRARIES ...).
function(akin_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${arg_SOURCES})
  target_include_directories(test-${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(test-${name} PRIVATE Catch2::Catch2WithMain ${arg_LIBRARIES})
  # Assertions are slow to optimise, and the code under test is optimised already.
  target_compile_options(test-${name} PRIVATE -Og)
  set_target_properties(test-${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND test-${name})
endfunction()

# One libFuzzer program from tests/fuzz/NAME.cpp: akin_fuzzer(NAME LIBRARY...). Without AKIN_FUZZ
# it is only compiled, so that it cannot rot.
add_custom_target(fuzzers)
function(akin_fuzzer name)
  if(AKIN_FUZZ)
    add_executable(fuzz-${name} ${name}.cpp)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    # The modules report their coverage to it.
    set_target_properties(fuzz-${name} PROPERTIES ENABLE_EXPORTS ON)
  else()
    add_library(fuzz-${name} OBJECT ${name}.cpp)
  endif()
  target_link_libraries(fuzz-${name} PRIVATE ${ARGN})
  add_dependencies(fuzzers fuzz-${name})
endfunction()

foreach(folder decode features codes hamming copies meaning series daemon client)
  add_subdirectory(unit/${folder})
endforeach()
add_subdirectory(fuzz)
add_subdirectory(inspect)
add_subdirectory(small_model)
add_subdirectory(embed)
