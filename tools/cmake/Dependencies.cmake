# Libraries that more than one folder uses. The others are found where they are used.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)

# SSE4 and AVX2 earn their compile time. Only the Hamming scan adds AVX-512, for its popcount.
# On Arm the kernels use NEON: they keep vectors in arrays, which SVE does not allow.
set_property(TARGET PkgConfig::highway APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

akin_library(boost-json tools/cmake/boost_json.cpp)
target_link_libraries(boost-json PUBLIC Boost::headers)
target_compile_options(boost-json PRIVATE $<$<CONFIG:Release>:-O2>)
