# How every target is compiled, and where it lands.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# There are no C++ modules, and looking for them would read every file twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

add_compile_options(-Wall -Wextra -Wshadow -fno-math-errno -ffunction-sections)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

if(AKIN_WERROR)
  add_compile_options(-Werror)
endif()

if(AKIN_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=${AKIN_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${AKIN_SANITIZE})
endif()

# A static library whose headers are included by their path from the top of the project.
function(akin_library name)
  add_library(${name} STATIC ${ARGN})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
endfunction()

# lib/akin/NAME.so, which sig::find_in_module() loads.
function(akin_module target name)
  add_library(${target} MODULE ${ARGN})
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/akin)
  install(TARGETS ${target} LIBRARY DESTINATION lib/akin COMPONENT akin)
endfunction()
