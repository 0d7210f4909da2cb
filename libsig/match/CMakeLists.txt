add_subdirectory(hamming)
add_subdirectory(similar)
add_subdirectory(copies)
