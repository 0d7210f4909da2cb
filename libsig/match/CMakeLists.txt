add_subdirectory(hamming)
add_subdirectory(meaning)
add_subdirectory(similar)
add_subdirectory(copies)
