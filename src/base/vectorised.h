/* Marks a static function whose loops the compiler turns into vector instructions. Where the
 * loader can choose, it is compiled for AVX-512, for AVX2 and for any processor. The three give the
 * same results, since no loop reorders a floating-point sum. */
#ifndef PB_BASE_VECTORISED_H
#define PB_BASE_VECTORISED_H

#include <stdint.h>

/* A sanitizer is not ready yet when the loader chooses. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 && \
    !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#define PB_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define PB_VECTORISED
#endif

#endif
