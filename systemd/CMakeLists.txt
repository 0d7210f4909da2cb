# The service names the daemon by its whole path, and `cmake --install --prefix` settles that only
# at install time. share/systemd/user is searched under /usr, /usr/local and ~/.local alike.
set(units ${CMAKE_INSTALL_DATADIR}/systemd/user)

install(CODE "
  get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
  get_filename_component(AKIND_PATH \"${CMAKE_INSTALL_BINDIR}/akind\" ABSOLUTE BASE_DIR \"\${prefix}\")
  string(REPLACE % %% AKIND_PATH \"\${AKIND_PATH}\")
  configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/akin.service.in\"
                 \"${CMAKE_CURRENT_BINARY_DIR}/akin.service\" @ONLY)")
install(FILES akin.socket ${CMAKE_CURRENT_BINARY_DIR}/akin.service DESTINATION ${units})
