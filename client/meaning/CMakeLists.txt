# What starts and follows akin-meaning.
akin_library(akin-meaning-setup setup.cpp)
target_link_libraries(akin-meaning-setup PUBLIC akin-text)
akin_client_target(akin-meaning-setup)
