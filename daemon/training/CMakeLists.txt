akin_library(akind-training eval.cpp labels.cpp train.cpp)
target_link_libraries(akind-training PUBLIC akind-query PRIVATE sig-train)
