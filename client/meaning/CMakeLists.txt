# What starts and follows akin-meaning.
akin_library(akin-meaning-setup setup.cpp)
target_link_libraries(akin-meaning-setup PUBLIC akin-text)
akin_client_target(akin-meaning-setup)

pkg_check_modules(fetching REQUIRED IMPORTED_TARGET libcurl>=7.85 libcrypto)

# All of akin-meaning but the model that it pins, so that the tests can pin a small one.
akin_library(akin-meaning-install download.cpp hub.cpp install.cpp program.cpp sources.cpp)
target_link_libraries(akin-meaning-install PUBLIC akin-text
  PRIVATE sig-packer PkgConfig::fetching Threads::Threads)
target_compile_definitions(akin-meaning-install PRIVATE AKIN_VERSION="${PROJECT_VERSION}")
akin_client_target(akin-meaning-install)

add_executable(akin-meaning main.cpp)
target_link_libraries(akin-meaning PRIVATE akin-meaning-install)
install(TARGETS akin-meaning)
install(FILES akin-meaning.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
