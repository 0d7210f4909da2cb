# With a version named, Eigen would turn down every other major one.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "akin needs Eigen 3.4 or later, and this is ${Eigen3_VERSION}")
endif()

akin_library(sig-train
  affine_map.cpp fitting.cpp hashers.cpp matrix.cpp meaning_metric.cpp metric.cpp split.cpp
  training.cpp validation.cpp)
target_link_libraries(sig-train PUBLIC sig-meaning-search Eigen3::Eigen PRIVATE PkgConfig::xxhash fmt::fmt)
target_compile_definitions(sig-train PUBLIC EIGEN_MPL2_ONLY)

if(AKIN_S3PLH)
  target_sources(sig-train PRIVATE s3plh.cpp)
  target_compile_definitions(sig-train PUBLIC AKIN_S3PLH)
endif()
