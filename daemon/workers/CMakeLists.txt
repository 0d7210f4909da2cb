pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)

akin_library(akind-sandbox sandbox.cpp)
target_link_libraries(akind-sandbox PRIVATE sig-decode PkgConfig::seccomp)

akin_library(akind-workers
  job_queue.cpp network.cpp passing.cpp perform.cpp pool.cpp spawner.cpp worker.cpp worker_main.cpp)
target_link_libraries(akind-workers
  PUBLIC akind-index Threads::Threads
  PRIVATE akind-process akind-sandbox sig-derivation-files sig-inspect sig-series sig-towers)
