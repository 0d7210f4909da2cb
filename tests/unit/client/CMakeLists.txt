akin_unit_test(client
  SOURCES csv_test.cpp labels_test.cpp layout_test.cpp period_test.cpp review_test.cpp text_test.cpp
          thunar_test.cpp tidy_test.cpp wire_test.cpp
          ${PROJECT_SOURCE_DIR}/client/desktop/window/layout.cpp
  LIBRARIES akin-commands akin-review)
set_target_properties(test-client PROPERTIES UNITY_BUILD ON)
