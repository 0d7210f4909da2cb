cmake_minimum_required(VERSION 3.25)
project(akin VERSION 0.2.0 DESCRIPTION "Find similar pictures" LANGUAGES C CXX)

option(AKIN_S3PLH "Build the S3PLH trainer, which appears to be under a US patent" ON)
option(AKIN_TESTS "Build the tests and akin-bench" ON)
option(AKIN_WERROR "Treat warnings as errors" OFF)
option(AKIN_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
set(AKIN_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME akin)
include(GNUInstallDirs)
include(tools/cmake/Compiler.cmake)
include(tools/cmake/Dependencies.cmake)

add_subdirectory(systemd)
add_subdirectory(libsig)
add_subdirectory(client)
add_subdirectory(daemon)

if(AKIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools)
endif()

include(tools/cmake/Packages.cmake)
