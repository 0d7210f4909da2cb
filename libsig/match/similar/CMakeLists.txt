akin_library(sig-similar look_alikes.cpp)
target_link_libraries(sig-similar PUBLIC sig-codes sig-hamming)
