include(CheckCXXSourceCompiles)

find_library(CSV_LIBRARY NAMES libcsv.a csv REQUIRED)
find_library(EXPAT_LIBRARY NAMES libexpat.a expat REQUIRED)

set(entries ${PROJECT_SOURCE_DIR}/client/desktop/entries)
set(units ${PROJECT_SOURCE_DIR}/systemd)
akin_embed(embedded output/page.css ${units}/akin.service.in ${units}/akin.socket
  ${entries}/akin-window.desktop ${entries}/akin.svg ${entries}/akin_menu.py
  ${entries}/autostart.desktop ${entries}/dolphin-duplicates.desktop
  ${entries}/dolphin-similar.desktop ${entries}/duplicates.nemo_action ${entries}/menu-script.sh
  ${entries}/pcmanfm-duplicates.desktop ${entries}/pcmanfm-similar.desktop ${entries}/places.txt
  ${entries}/similar.nemo_action ${entries}/thunar-actions.xml)

akin_library(akin-commands
  command.cpp files.cpp help.cpp labels.cpp window.cpp ${embedded}
  commands/check.cpp commands/compare.cpp commands/dupes.cpp commands/eval.cpp commands/export.cpp
  commands/find.cpp commands/import.cpp commands/signature.cpp commands/status.cpp commands/stop.cpp
  commands/train.cpp commands/unwatch.cpp commands/wait.cpp commands/watch.cpp
  commands/integrate.cpp integration/menus.cpp integration/service.cpp integration/thunar.cpp
  integration/user_files.cpp
  output/contact_sheet.cpp output/curves.cpp output/page.cpp output/table.cpp output/terminal.cpp)
target_link_libraries(akin-commands PUBLIC akin-text
  PRIVATE ${CSV_LIBRARY} ${EXPAT_LIBRARY} Threads::Threads)
akin_client_target(akin-commands)

add_executable(akin main.cpp parse.cpp)
target_link_libraries(akin PRIVATE akin-commands)
target_compile_definitions(akin PRIVATE AKIN_VERSION="${PROJECT_VERSION}")
akin_client_target(akin)
install(TARGETS akin)

# Loading libstdc++ and libc takes longer than a query does.
block(PROPAGATE AKIN_CAN_LINK_STATICALLY)
  set(CMAKE_REQUIRED_LINK_OPTIONS -static-pie)
  set(CMAKE_REQUIRED_FLAGS -fPIE)
  set(CMAKE_REQUIRED_LIBRARIES ${CSV_LIBRARY} ${EXPAT_LIBRARY})
  check_cxx_source_compiles("int main() { throw 0; }" AKIN_CAN_LINK_STATICALLY)
endblock()
if(AKIN_CAN_LINK_STATICALLY AND NOT AKIN_SANITIZE)
  target_link_options(akin PRIVATE -static-pie)
endif()

add_subdirectory(manual)
