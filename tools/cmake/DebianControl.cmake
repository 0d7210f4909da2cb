# Run by CPack on the finished packages, for the control files that it has no way to write.

# Leaves what the command printed in `output`.
function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE printed OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
  set(output "${printed}" PARENT_SCOPE)
endfunction()

# The source packages that a static program was made from, as Debian Policy 7.8 asks for them.
function(sources_of_archives variable)
  set(archives ${CPACK_AKIN_ARCHIVES})
  foreach(name libc.a libstdc++.a)
    run(${CPACK_AKIN_COMPILER} -print-file-name=${name})
    list(APPEND archives ${output})
  endforeach()

  set(sources "")
  foreach(archive ${archives})
    file(REAL_PATH ${archive} archive)
    run(dpkg-query --search ${archive})
    string(REGEX REPLACE ": .*" "" package "${output}")
    execute_process(
      COMMAND dpkg-query --show [[--showformat=${source:Package} (= ${source:Version})]] ${package}
      OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
    list(APPEND sources "${source}")
  endforeach()
  list(JOIN sources ", " sources)
  set(${variable} "${sources}" PARENT_SCOPE)
endfunction()

foreach(file ${CPACK_PACKAGE_FILES})
  set(tree ${file}.tree)
  run(dpkg-deb --raw-extract ${file} ${tree})
  run(dpkg-deb --field ${file} Package)
  set(name ${output})

  # CPack's scripts call ldconfig, which is left to a trigger nowadays.
  file(REMOVE ${tree}/DEBIAN/postinst ${tree}/DEBIAN/postrm)
  if(name STREQUAL CPACK_DEBIAN_LIBRARY_PACKAGE_NAME)
    file(WRITE ${tree}/DEBIAN/triggers "activate-noawait ldconfig\n")
    file(WRITE ${tree}/DEBIAN/shlibs
      "libakin ${CPACK_AKIN_ABI} ${name} (>= ${CPACK_PACKAGE_VERSION})\n")
  endif()

  # Bytecode is made where the package is installed, and must go with it.
  if(name STREQUAL CPACK_DEBIAN_PYTHON_PACKAGE_NAME)
    file(WRITE ${tree}/DEBIAN/postinst "#!/bin/sh\nset -e\npy3compile -p ${name}\n")
    file(WRITE ${tree}/DEBIAN/prerm "#!/bin/sh\nset -e\npy3clean -p ${name}\n")
    run(chmod +x ${tree}/DEBIAN/postinst ${tree}/DEBIAN/prerm)
  endif()

  if(name STREQUAL akin AND CPACK_AKIN_ARCHIVES)
    sources_of_archives(sources)
    file(READ ${tree}/DEBIAN/control control)
    file(WRITE ${tree}/DEBIAN/control "Built-Using: ${sources}\n${control}")
  endif()

  run(chmod -R u=rwX,go=rX ${tree})
  run(dpkg-deb --root-owner-group --build ${tree} ${file})
  file(REMOVE_RECURSE ${tree})
endforeach()
