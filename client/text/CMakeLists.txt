# What users type and what they read, where the command line and the window agree.
akin_library(akin-text arguments.cpp phrases.cpp)
target_link_libraries(akin-text PUBLIC akin-client fmt::fmt-header-only)
akin_client_target(akin-text)
