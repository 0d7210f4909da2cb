# Run by CPack on the staged files, to put them where and how Debian wants them.

function(move usr from to)
  if(EXISTS ${usr}/${from})
    cmake_path(GET to PARENT_PATH folder)
    file(MAKE_DIRECTORY ${usr}/${folder})
    file(RENAME ${usr}/${from} ${usr}/${to})
  endif()
endfunction()

foreach(component ${CPACK_COMPONENTS_ALL})
  set(usr ${CPACK_TEMPORARY_DIRECTORY}/${component}/usr)
  move(${usr} share/systemd lib/systemd)
  move(${usr} share/zsh/site-functions share/zsh/vendor-completions)

  file(GLOB pages ${usr}/share/man/man1/*.1)
  if(pages)
    execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
  endif()

  string(TOUPPER ${component} upper)
  configure_file(${CPACK_RESOURCE_FILE_LICENSE}
    ${usr}/share/doc/${CPACK_DEBIAN_${upper}_PACKAGE_NAME}/copyright COPYONLY NO_SOURCE_PERMISSIONS)

  # Whatever the builder's umask, everyone must be able to use what is installed.
  execute_process(COMMAND chmod -R u=rwX,go=rX ${usr} COMMAND_ERROR_IS_FATAL ANY)
endforeach()

file(APPEND ${CPACK_TEMPORARY_DIRECTORY}/akin/usr/share/doc/akin/copyright "
/usr/bin/akin is linked statically, and so contains parts of the GNU C Library and of libcsv
(LGPL 2.1 or later; see /usr/share/common-licenses/LGPL-2.1), of libstdc++ (GPL 3 with the GCC
Runtime Library Exception), of Expat and fmt (MIT), of CLI11 (BSD) and of Boost (Boost licence).
")
