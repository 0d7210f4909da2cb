# Libraries that more than one folder uses. The others are found where they are used.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)

# Highway gives a better target a lower bit, so these masks hold for targets that it adds later.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(arm|aarch64)")
  # The kernels keep vectors in arrays, which SVE does not allow.
  set(unwanted "(HWY_NEON-1)")
  set(AKIN_AVX512_OPTIONS "")
else()
  # SSE4 and AVX2 earn their compile time everywhere.
  set(unwanted "(HWY_SSSE3|(HWY_AVX2-1))")
  set(AKIN_AVX512_OPTIONS
    -DHWY_WANT_AVX3_DL -UHWY_DISABLED_TARGETS "-DHWY_DISABLED_TARGETS=(${unwanted}^HWY_AVX3_DL)")
endif()
set_property(TARGET PkgConfig::highway APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
  "HWY_DISABLED_TARGETS=${unwanted}")

# Compiles the kernels of these files for AVX-512 too.
function(akin_avx512_sources)
  set_source_files_properties(${ARGN} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${AKIN_AVX512_OPTIONS}")
endfunction()

akin_library(boost-json tools/cmake/boost_json.cpp)
target_link_libraries(boost-json PUBLIC Boost::headers)
target_compile_options(boost-json PRIVATE $<$<CONFIG:Release>:-O2>)
