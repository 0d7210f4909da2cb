# Loading libstdc++ and libc takes longer than a query does, so `akin` loads nothing where it can.
option(AKIN_STATIC "Link the akin command statically, where the system has the archives" ON)
set(archives "")
foreach(name csv expat utf8proc)
  find_library(${name}_SHARED ${name} REQUIRED)
  find_library(${name}_ARCHIVE lib${name}.a)
  list(APPEND archives ${${name}_ARCHIVE})
endforeach()

set(linkage SHARED)
if(AKIN_STATIC AND NOT AKIN_SANITIZE AND NOT archives MATCHES NOTFOUND)
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_FLAGS -fPIE)
  set(CMAKE_REQUIRED_LINK_OPTIONS -static-pie)
  check_cxx_source_compiles("int main() { throw 0; }" AKIN_HAS_STATIC_PIE)
  if(AKIN_HAS_STATIC_PIE)
    set(linkage ARCHIVE)
    set_property(GLOBAL PROPERTY AKIN_ARCHIVES ${archives})
  endif()
endif()

set(entries ${PROJECT_SOURCE_DIR}/client/desktop/entries)
set(units ${PROJECT_SOURCE_DIR}/systemd)
akin_embed(embedded output/page.css ${units}/akin.service.in ${units}/akin.socket
  ${entries}/akin-window.desktop ${entries}/akin.svg ${entries}/akin_menu.py
  ${entries}/autostart.desktop ${entries}/dolphin-duplicates.desktop
  ${entries}/dolphin-similar.desktop ${entries}/duplicates.nemo_action ${entries}/menu-script.sh
  ${entries}/pcmanfm-duplicates.desktop ${entries}/pcmanfm-similar.desktop ${entries}/places.txt
  ${entries}/dolphin-series.desktop ${entries}/series.nemo_action ${entries}/pcmanfm-series.desktop
  ${entries}/dolphin-missing.desktop ${entries}/missing.nemo_action ${entries}/pcmanfm-missing.desktop
  ${entries}/similar.nemo_action ${entries}/thunar-actions.xml)

# What akin-catalog uses too.
akin_library(akin-cli files.cpp find_command.cpp program.cpp signals.cpp ${embedded}
  output/contact_sheet.cpp output/notices.cpp output/page.cpp output/progress.cpp output/table.cpp
  output/terminal.cpp)
target_link_libraries(akin-cli PUBLIC akin-text PRIVATE Threads::Threads)
akin_client_target(akin-cli)

# Objects, since nothing refers to a command: each registers itself.
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_library(akin-commands OBJECT ${commands} labels.cpp window.cpp
  integration/menus.cpp integration/service.cpp integration/thunar.cpp integration/user_files.cpp
  output/curves.cpp output/groups.cpp output/plan.cpp)
target_link_libraries(akin-commands PUBLIC akin-cli akin-tidy
  PRIVATE akin-meaning-setup akin-missing ${expat_${linkage}} ${utf8proc_${linkage}} Boost::headers
          Threads::Threads)
akin_client_target(akin-commands)

add_executable(akin main.cpp)
target_link_libraries(akin PRIVATE akin-commands)
target_compile_definitions(akin PRIVATE AKIN_VERSION="${PROJECT_VERSION}")
akin_client_target(akin)
install(TARGETS akin)

if(linkage STREQUAL ARCHIVE)
  target_link_options(akin PRIVATE -static-pie)
endif()

add_subdirectory(manual)
