# The Debian packages that tools/package makes, one for each install component.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SOURCE akin)

# By DESTDIR, so that the units and the menu entries name /usr/bin and not the staging folder.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianPolicy.cmake)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)

set(CPACK_POST_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianControl.cmake)
set(CPACK_AKIN_NEWS ${PROJECT_SOURCE_DIR}/CHANGELOG.md)
set(CPACK_AKIN_ARCHITECTURE ${CMAKE_LIBRARY_ARCHITECTURE})
set(CPACK_AKIN_ABI ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
get_property(CPACK_AKIN_ARCHIVES GLOBAL PROPERTY AKIN_ARCHIVES)
set(CPACK_AKIN_COMPILER ${CMAKE_CXX_COMPILER})

# No one can own an address under .invalid (RFC 2606).
set(AKIN_MAINTAINER "Local build of akin <nobody@akin.invalid>" CACHE STRING
  "The Debian packages' Maintainer field")
set(CPACK_PACKAGE_CONTACT ${AKIN_MAINTAINER})
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_AKIN_PACKAGE_NAME akin)
set(CPACK_DEBIAN_AKIN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_AKIN_PACKAGE_SUGGESTS akin-window)
set(CPACK_DEBIAN_AKIN_DESCRIPTION "find similar and duplicate pictures
akin keeps an index of the pictures in watched folders, and answers at once
which of them look like a given one. This package has the command line and the
daemon, and needs no desktop.")

set(CPACK_DEBIAN_WINDOW_PACKAGE_NAME akin-window)
set(CPACK_DEBIAN_WINDOW_PACKAGE_DEPENDS "akin (= ${PROJECT_VERSION}), librsvg2-common")
# Recommending them would install those two file managers.
set(CPACK_DEBIAN_WINDOW_PACKAGE_SUGGESTS "python3-nautilus, python3-caja")
set(CPACK_DEBIAN_WINDOW_DESCRIPTION "window and file-manager entries for akin
Adds \"Find Similar Images\" and \"Find Duplicate Images\" to Nautilus, Dolphin,
Thunar, Nemo, Caja and PCManFM-Qt. Each user runs \"akin integrate\" once.")

set(CPACK_DEBIAN_CATALOG_PACKAGE_NAME akin-catalog)
set(CPACK_DEBIAN_CATALOG_PACKAGE_DEPENDS "akin (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_CATALOG_DESCRIPTION "search the pictures of many machines with akin
Mirrors the index of akin into a PostgreSQL database with pgvector, which many
machines fill and search. The server may be on any of them, or on none.")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libakin${CPACK_AKIN_ABI})
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_RECOMMENDS akin)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "client library of akin
A typed C++ connection to the daemon that finds similar pictures. It starts
the daemon when none runs, and links no codec.")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libakin-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS
  "${CPACK_DEBIAN_LIBRARY_PACKAGE_NAME} (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "headers of the client library of akin
For C++20 programs that find similar pictures through the daemon of akin. With
a CMake package and a pkg-config file.")

set(CPACK_DEBIAN_PYTHON_PACKAGE_NAME python3-akin)
set(CPACK_DEBIAN_PYTHON_PACKAGE_SECTION python)
set(CPACK_DEBIAN_PYTHON_PACKAGE_ARCHITECTURE all)
set(CPACK_DEBIAN_PYTHON_PACKAGE_SHLIBDEPS OFF)
set(CPACK_DEBIAN_PYTHON_PACKAGE_DEPENDS "akin (>= ${PROJECT_VERSION}), python3:any (>= 3.11~)")
set(CPACK_DEBIAN_PYTHON_PACKAGE_SUGGESTS "python3-numpy, python3-pil")
set(CPACK_DEBIAN_PYTHON_DESCRIPTION "Python client of akin
A typed connection to the daemon that finds similar and duplicate pictures. It
takes paths, arrays and Pillow images, and shows thumbnails in a notebook.")

include(CPack)
