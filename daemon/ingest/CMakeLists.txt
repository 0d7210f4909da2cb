pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)

akin_library(akind-sandbox sandbox.cpp)
target_link_libraries(akind-sandbox PRIVATE sig-decode PkgConfig::seccomp)
