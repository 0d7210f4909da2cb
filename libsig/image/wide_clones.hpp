#pragma once

#include <cstdlib>

/// Marks the definition of a function whose plain loops gain from wider vectors. It is compiled
/// once more for AVX2, with all that it calls in its file, and the loader picks one. That leaves
/// out fused multiplication, so the results are the same to the bit. The sanitizers start too late
/// for the loader's choice.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define SIG_WIDE_CLONES [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define SIG_WIDE_CLONES
#endif
