akin_library(sig-similar evaluation.cpp look_alikes.cpp neighborhood.cpp)
target_link_libraries(sig-similar PUBLIC sig-codes sig-hamming)
