akin_library(sig-hamming nearest.cpp ranking.cpp ranking_syntax.cpp scan.cpp shared_scan.cpp)
target_link_libraries(sig-hamming
  PUBLIC tl::expected
  PRIVATE Boost::headers fmt::fmt PkgConfig::highway Threads::Threads)
akin_avx512_sources(scan.cpp shared_scan.cpp)
