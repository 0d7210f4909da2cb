akin_fuzzer(ranking sig-hamming)
