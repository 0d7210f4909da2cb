find_path(protozero_INCLUDE protozero/pbf_reader.hpp REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

# pack.hpp and embedding.hpp: all that a program needs which does not run the network.
akin_library(sig-pack pack.cpp weights.cpp)
target_link_libraries(sig-pack PUBLIC tl::expected PRIVATE PkgConfig::xxhash)

akin_library(sig-vocabulary vocabulary.cpp)
target_include_directories(sig-vocabulary SYSTEM PRIVATE ${protozero_INCLUDE})
target_link_libraries(sig-vocabulary PUBLIC sig-pack)

akin_library(sig-packer pack_writer.cpp packer.cpp quantization.cpp safetensors.cpp)
target_link_libraries(sig-packer PUBLIC sig-pack PRIVATE sig-vocabulary boost-json)

akin_library(sig-towers towers.cpp)
target_link_libraries(sig-towers PUBLIC sig-pack sig-picture)

set(dispatched network/attention.cpp network/linear.cpp network/quantize.cpp)
akin_library(sig-network ${dispatched} network/inputs.cpp network/mapped_pack.cpp
  network/merging.cpp network/transformer.cpp)
target_link_libraries(sig-network
  PUBLIC sig-picture sig-vocabulary
  PRIVATE PkgConfig::highway PkgConfig::utf8proc)
set_source_files_properties(${dispatched} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

akin_module(module-meaning meaning network/siglip.cpp)
target_link_libraries(module-meaning PRIVATE sig-network)

# Not by oneDNN's CMake package, which asks for OpenCL's headers too.
find_library(dnnl_LIBRARY dnnl REQUIRED)
find_library(gomp_LIBRARY libgomp.so.1 REQUIRED)
akin_module(module-onednn onednn network/onednn.cpp)
target_link_libraries(module-onednn PRIVATE sig-pack ${dnnl_LIBRARY} ${gomp_LIBRARY})

add_dependencies(sig-towers module-meaning module-onednn)
