akin_embed(embedded style.css)

add_executable(akin-window ${embedded}
  actions.cpp answers.cpp card_view.cpp gallery.cpp gallery_input.cpp gtk.cpp layout.cpp main.cpp
  main_window.cpp meaning_bar.cpp notices.cpp query_bar.cpp search_offers.cpp search_results.cpp
  search_view.cpp session.cpp shortcuts.cpp thumbnails.cpp tile.cpp transfer.cpp view.cpp worker.cpp
  review/comparison.cpp review/comparison_tools.cpp review/contrast_label.cpp review/fact_rows.cpp
  review/facts_table.cpp review/move_dialog.cpp review/renditions.cpp review/review_asking.cpp
  review/review_moves.cpp review/review_ticks.cpp review/review_view.cpp review/row_list.cpp
  review/side_bar.cpp review/side_bar_rows.cpp review/stage.cpp review/stage_input.cpp
  review/verdict.cpp review/viewport.cpp)
target_link_libraries(akin-window PRIVATE
  akin-meaning-setup akin-missing akin-review PkgConfig::gtk Threads::Threads)
# What GTK has deprecated since 4.8 has no replacement in 4.8.
target_compile_definitions(akin-window PRIVATE AKIN_VERSION="${PROJECT_VERSION}"
  GDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8 GDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8)
akin_client_target(akin-window)
install(TARGETS akin-window COMPONENT window)
install(FILES akin-window.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT window)
