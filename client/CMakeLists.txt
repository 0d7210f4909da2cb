# Clients wait for the daemon rather than compute, and are many small files that share their headers.
# Built small and in one piece, they start sooner and compile in a fraction of the time.
function(akin_client_target name)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-Os>)
endfunction()

add_subdirectory(protocol)
add_subdirectory(lib)
add_subdirectory(text)
add_subdirectory(meaning)
add_subdirectory(tidy)
add_subdirectory(tidy/missing)
add_subdirectory(cli)
add_subdirectory(catalog)
add_subdirectory(desktop)
add_subdirectory(python)
