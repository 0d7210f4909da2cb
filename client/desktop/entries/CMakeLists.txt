# places.txt gives each entry's place below share/, for this and for `akin integrate`. An entry names
# the window by its whole path, as a desktop's PATH may lack ~/.local/bin, and
# `cmake --install --prefix` settles that path only at install time.
file(STRINGS places.txt places)

install(CODE "
  get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
  get_filename_component(AKIN_WINDOW \"${CMAKE_INSTALL_BINDIR}/akin-window\" ABSOLUTE
                         BASE_DIR \"\${prefix}\")" COMPONENT window)

foreach(line ${places})
  separate_arguments(line)
  list(POP_FRONT line entry place)
  cmake_path(GET place PARENT_PATH folder)
  cmake_path(GET place FILENAME name)
  set(filled ${CMAKE_CURRENT_BINARY_DIR}/${entry})
  install(CODE "configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/${entry}\" \"${filled}\" @ONLY)"
    COMPONENT window)

  # Dolphin runs an entry that root does not own only if it is executable.
  set(kind FILES)
  if(folder STREQUAL kio/servicemenus)
    set(kind PROGRAMS)
  endif()
  install(${kind} ${filled} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name}
    COMPONENT window)
endforeach()
