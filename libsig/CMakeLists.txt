add_subdirectory(decode)
add_subdirectory(features)
add_subdirectory(codes)
add_subdirectory(match)
