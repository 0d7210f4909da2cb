pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng)

akin_library(akind-query
  candidates.cpp compare.cpp describe.cpp example.cpp exporting.cpp files.cpp filter.cpp searcher.cpp
  full_size_checks.cpp matcher.cpp meaning.cpp named_folders.cpp order.cpp same_picture.cpp stored_thumbnail.cpp
  find_each.cpp find_steps.cpp pages.cpp raster.cpp vectors.cpp)
target_link_libraries(akind-query PUBLIC akind-ingest PRIVATE sig-decode PkgConfig::png)
