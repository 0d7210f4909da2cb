# Run by CPack on the staged files, to put them where and how Debian wants them.

function(move usr from to)
  if(EXISTS ${usr}/${from})
    cmake_path(GET to PARENT_PATH folder)
    file(MAKE_DIRECTORY ${usr}/${folder})
    file(RENAME ${usr}/${from} ${usr}/${to})
  endif()
endfunction()

set(static_parts "
/usr/bin/akin is linked statically, and so contains parts of the GNU C Library and of libcsv
(LGPL 2.1 or later; see /usr/share/common-licenses/LGPL-2.1), of libstdc++ (GPL 3 with the GCC
Runtime Library Exception), of Expat, fmt and utf8proc (MIT, and Unicode's licence for the data of
the last), and of Boost (Boost licence).
")

set(static_overrides "\
# /usr/bin/akin is static, since loading libraries would take longer than a query. Built-Using names
# its parts, all of them Debian's own. Expat reads only the user's own list of Thunar actions.
akin: embedded-library expat [usr/bin/akin]
akin: shared-library-lacks-prerequisites [usr/bin/akin]
")

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)

foreach(component ${CPACK_COMPONENTS_ALL})
  set(usr ${CPACK_TEMPORARY_DIRECTORY}/${component}/usr)
  move(${usr} share/systemd lib/systemd)
  move(${usr} share/zsh/site-functions share/zsh/vendor-completions)

  # Where a cross build looks for it.
  set(package_file lib/${CPACK_AKIN_ARCHITECTURE}/pkgconfig/akin.pc)
  if(EXISTS ${usr}/lib/pkgconfig/akin.pc)
    file(READ ${usr}/lib/pkgconfig/akin.pc text)
    string(REPLACE "{pcfiledir}/.." "{pcfiledir}/../.." text "${text}")
    file(WRITE ${usr}/${package_file} "${text}")
    file(REMOVE_RECURSE ${usr}/lib/pkgconfig)
  endif()

  string(TOUPPER ${component} upper)
  set(docs ${usr}/share/doc/${CPACK_DEBIAN_${upper}_PACKAGE_NAME})
  configure_file(${CPACK_RESOURCE_FILE_LICENSE} ${docs}/copyright COPYONLY)
  configure_file(${CPACK_AKIN_NEWS} ${docs}/NEWS COPYONLY)
  file(WRITE ${docs}/changelog "akin (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Release ${CPACK_PACKAGE_VERSION}. NEWS.gz says what it brings.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")

  file(GLOB pages ${usr}/share/man/man1/*.1)
  execute_process(COMMAND gzip -9n ${pages} ${docs}/NEWS ${docs}/changelog
    COMMAND_ERROR_IS_FATAL ANY)

  # Dolphin asks for the executable bit only of an entry that root does not own.
  file(GLOB entries ${usr}/share/kio/servicemenus/*)
  if(entries)
    file(CHMOD ${entries} PERMISSIONS OWNER_READ OWNER_WRITE)
  endif()

  if(component STREQUAL akin AND CPACK_AKIN_ARCHIVES)
    file(APPEND ${docs}/copyright "${static_parts}")
    file(WRITE ${usr}/share/lintian/overrides/akin "${static_overrides}")
  endif()

  # Whatever the builder's umask, everyone must be able to use what is installed.
  execute_process(COMMAND chmod -R u=rwX,go=rX ${usr} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
