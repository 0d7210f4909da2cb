find_package(CLI11 REQUIRED)

add_executable(akin-bench fill.cpp main.cpp scan.cpp sources.cpp)
target_link_libraries(akin-bench PRIVATE akind-serve CLI11::CLI11 PkgConfig::highway)
# What it times is in the libraries.
target_compile_options(akin-bench PRIVATE -O1)
akin_avx512_sources(scan.cpp)
