akin_fuzzer(ranking sig-hamming)
akin_fuzzer(request akin-protocol)
