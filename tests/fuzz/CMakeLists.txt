akin_fuzzer(ranking sig-hamming)
akin_fuzzer(request akin-protocol)
akin_fuzzer(index_file akind-ingest)
