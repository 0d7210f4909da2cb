add_executable(akin-model
  balance.cpp blocks.cpp costs.cpp examples.cpp main.cpp meaning.cpp nuisance.cpp paper.cpp picture_set.cpp
  recipe.cpp stages.cpp)
target_link_libraries(akin-model PRIVATE
  akin-commands sig-decode sig-towers sig-train fmt::fmt PkgConfig::xxhash)
