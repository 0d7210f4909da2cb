akin_library(sig-hamming nearest.cpp ranking.cpp ranking_syntax.cpp scan.cpp shared_scan.cpp)
target_link_libraries(sig-hamming
  PUBLIC tl::expected
  PRIVATE Boost::headers fmt::fmt PkgConfig::highway Threads::Threads)
set_source_files_properties(scan.cpp shared_scan.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(sig-hamming PROPERTIES AKIN_WIDE_POPCOUNT ON)
