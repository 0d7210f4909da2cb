add_subdirectory(window/review)

pkg_check_modules(gtk IMPORTED_TARGET gtk4>=4.8)
if(NOT gtk_FOUND)
  message(STATUS "Leaving out akin-window, which needs GTK 4.8")
  return()
endif()

add_subdirectory(window)
add_subdirectory(entries)
