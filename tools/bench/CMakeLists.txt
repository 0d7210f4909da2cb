find_package(CLI11 REQUIRED)

add_executable(akin-bench fill.cpp main.cpp scan.cpp)
target_link_libraries(akin-bench PRIVATE akind-serve CLI11::CLI11 PkgConfig::highway)
# What it times is in the libraries.
target_compile_options(akin-bench PRIVATE -O1)
target_compile_definitions(akin-bench PRIVATE HWY_WANT_AVX3_DL)
