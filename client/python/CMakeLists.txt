# Only for the Debian package: under another prefix, Python would not look here. pip serves those.
set(site lib/python3/dist-packages)
install(DIRECTORY akin DESTINATION ${site} COMPONENT python EXCLUDE_FROM_ALL
  PATTERN __pycache__ EXCLUDE)

# Tells pip that it is installed.
file(CONFIGURE OUTPUT METADATA
  CONTENT "Metadata-Version: 2.1\nName: akin\nVersion: ${PROJECT_VERSION}\n")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/METADATA
  DESTINATION ${site}/akin-${PROJECT_VERSION}.dist-info COMPONENT python EXCLUDE_FROM_ALL)
