akin_library(sig-meaning-search likeness.cpp search.cpp words.cpp)
target_link_libraries(sig-meaning-search PUBLIC sig-similar)
