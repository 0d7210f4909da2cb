akin_embed(embedded style.css)

add_executable(akin-window ${embedded}
  actions.cpp duplicates_trash.cpp duplicates_view.cpp gallery.cpp gallery_input.cpp gtk.cpp
  inspector.cpp layout.cpp main.cpp main_window.cpp notices.cpp query_bar.cpp search_view.cpp
  session.cpp thumbnails.cpp tile.cpp transfer.cpp view.cpp worker.cpp)
target_link_libraries(akin-window PRIVATE akin-tidy PkgConfig::gtk Threads::Threads)
# What GTK has deprecated since 4.8 has no replacement in 4.8.
target_compile_definitions(akin-window PRIVATE AKIN_VERSION="${PROJECT_VERSION}"
  GDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8 GDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8)
akin_client_target(akin-window)
install(TARGETS akin-window COMPONENT window)
install(FILES akin-window.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT window)
