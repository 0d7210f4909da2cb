find_package(Eigen3 3.4 REQUIRED NO_MODULE)

akin_library(sig-train
  affine_map.cpp fitting.cpp hashers.cpp matrix.cpp meaning_metric.cpp metric.cpp split.cpp
  training.cpp validation.cpp)
target_link_libraries(sig-train PUBLIC sig-meaning-search Eigen3::Eigen PRIVATE PkgConfig::xxhash fmt::fmt)
target_compile_definitions(sig-train PUBLIC EIGEN_MPL2_ONLY)

if(AKIN_S3PLH)
  target_sources(sig-train PRIVATE s3plh.cpp)
  target_compile_definitions(sig-train PUBLIC AKIN_S3PLH)
endif()
