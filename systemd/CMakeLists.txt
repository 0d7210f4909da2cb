# share/systemd/user is searched under /usr, /usr/local and ~/.local alike.
set(AKIN_UNITS ${CMAKE_INSTALL_DATADIR}/systemd/user)
set(AKIN_UNITS ${AKIN_UNITS} PARENT_SCOPE)

# Installs NAME.in as NAME, with the whole path of `program` in place of @`variable`@.
# `cmake --install --prefix` settles that path only at install time.
function(akin_install_service name program variable)
  install(CODE "
    get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
    get_filename_component(path \"${CMAKE_INSTALL_BINDIR}/${program}\" ABSOLUTE BASE_DIR \"\${prefix}\")
    string(REPLACE % %% ${variable} \"\${path}\")
    configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/${name}.in\"
                   \"${CMAKE_CURRENT_BINARY_DIR}/${name}\" @ONLY)")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${AKIN_UNITS})
endfunction()

akin_install_service(akin.service akind AKIND_PATH)
install(FILES akin.socket DESTINATION ${AKIN_UNITS})
