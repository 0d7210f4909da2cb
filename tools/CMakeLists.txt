add_subdirectory(bench)
add_subdirectory(model)
