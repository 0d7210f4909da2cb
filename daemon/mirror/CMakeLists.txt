akin_library(akind-mirror local_checks.cpp plan.cpp rank.cpp search_keys.cpp)
target_link_libraries(akind-mirror PUBLIC akind-query)
set_target_properties(akind-mirror PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
